/**
 * All the code that uses Spark's internals, which differ between its versions. The classes here
 * order the analyzer's rules.
 */
@NullMarked
package io.carbyne.spark.catalyst;

import org.jspecify.annotations.NullMarked;
