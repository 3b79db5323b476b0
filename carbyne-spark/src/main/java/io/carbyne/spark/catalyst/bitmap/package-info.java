/** The SQL functions on bitmaps of ids. */
@NullMarked
package io.carbyne.spark.catalyst.bitmap;

import org.jspecify.annotations.NullMarked;
