/** The rules that check, evolve and distribute writes. */
@NullMarked
package io.carbyne.spark.catalyst.write;

import org.jspecify.annotations.NullMarked;
