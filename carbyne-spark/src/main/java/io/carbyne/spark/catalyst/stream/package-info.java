/** Starts streams, and reads folders for them. */
@NullMarked
package io.carbyne.spark.catalyst.stream;

import org.jspecify.annotations.NullMarked;
