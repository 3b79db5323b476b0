/** Finishes queries with the operators of the core, on the driver or in tasks. */
@NullMarked
package io.carbyne.spark.catalyst.exec;

import org.jspecify.annotations.NullMarked;
