/** Converts types, values and vectors between Spark's form and Carbyne's. */
@NullMarked
package io.carbyne.spark.data;

import org.jspecify.annotations.NullMarked;
