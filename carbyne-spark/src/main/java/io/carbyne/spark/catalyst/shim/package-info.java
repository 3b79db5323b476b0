/**
 * Hides Spark's internals behind its public types, for the packages outside this tree. It uses no
 * other package of Carbyne.
 */
@NullMarked
package io.carbyne.spark.catalyst.shim;

import org.jspecify.annotations.NullMarked;
