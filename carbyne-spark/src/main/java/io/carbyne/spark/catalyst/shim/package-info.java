/**
 * Wraps Spark's internals in its public types, for the packages outside {@code catalyst}. It uses
 * no other package of Carbyne.
 */
@NullMarked
package io.carbyne.spark.catalyst.shim;

import org.jspecify.annotations.NullMarked;
