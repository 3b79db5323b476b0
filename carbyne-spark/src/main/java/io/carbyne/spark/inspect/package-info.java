/** The metadata tables, as Spark's tables. */
@NullMarked
package io.carbyne.spark.inspect;

import org.jspecify.annotations.NullMarked;
