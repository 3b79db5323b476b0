/** Loads files in Spark's tasks. */
@NullMarked
package io.carbyne.spark.catalyst.load;

import org.jspecify.annotations.NullMarked;
