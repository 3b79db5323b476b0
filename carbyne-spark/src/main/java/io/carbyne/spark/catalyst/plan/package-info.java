/** The one optimizer rule that hands queries to the core's planner. */
@NullMarked
package io.carbyne.spark.catalyst.plan;

import org.jspecify.annotations.NullMarked;
