/** The entry points that Spark's configuration names. */
@NullMarked
package io.carbyne.spark;

import org.jspecify.annotations.NullMarked;
