/** Parses Carbyne's statements, and runs those that need Catalyst's plans. */
@NullMarked
package io.carbyne.spark.catalyst.sql;

import org.jspecify.annotations.NullMarked;
