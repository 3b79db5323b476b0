/** Resolves a table's name to its location. */
@NullMarked
package io.carbyne.spark.catalog;

import org.jspecify.annotations.NullMarked;
