/** Finishes small queries on the driver, with the operators of the core. */
@NullMarked
package io.carbyne.spark.catalyst.driver;

import org.jspecify.annotations.NullMarked;
