/** Cuts an aggregate into partial results from the scan and a final merge by Spark. */
@NullMarked
package io.carbyne.spark.catalyst.aggregate;

import org.jspecify.annotations.NullMarked;
