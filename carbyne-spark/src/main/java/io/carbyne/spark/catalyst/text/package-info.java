/** Binds TEXT_MATCH to the table whose columns its query names. */
@NullMarked
package io.carbyne.spark.catalyst.text;

import org.jspecify.annotations.NullMarked;
