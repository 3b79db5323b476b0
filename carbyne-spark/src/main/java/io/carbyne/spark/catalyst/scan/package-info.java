/** Finds Carbyne's scans in a Catalyst plan, and gives them their conditions. */
@NullMarked
package io.carbyne.spark.catalyst.scan;

import org.jspecify.annotations.NullMarked;
