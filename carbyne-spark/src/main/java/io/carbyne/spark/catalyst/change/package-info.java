/** Runs DELETE, UPDATE and MERGE through Spark's plans, and runs them again after a conflict. */
@NullMarked
package io.carbyne.spark.catalyst.change;

import org.jspecify.annotations.NullMarked;
