/** The format that DataFrame readers and writers name. */
@NullMarked
package io.carbyne.spark.catalyst.source;

import org.jspecify.annotations.NullMarked;
