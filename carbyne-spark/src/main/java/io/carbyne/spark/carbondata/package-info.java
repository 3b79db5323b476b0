/**
 * The CarbonData names and settings that Carbyne accepts, so that CarbonData's scripts run
 * unchanged. They are translated here, and the core knows none of them.
 */
@NullMarked
package io.carbyne.spark.carbondata;

import org.jspecify.annotations.NullMarked;
