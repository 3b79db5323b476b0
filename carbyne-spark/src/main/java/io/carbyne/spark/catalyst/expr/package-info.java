/**
 * Translates Catalyst's expressions to the core's, and has Spark compute those that the core
 * cannot.
 */
@NullMarked
package io.carbyne.spark.catalyst.expr;

import org.jspecify.annotations.NullMarked;
