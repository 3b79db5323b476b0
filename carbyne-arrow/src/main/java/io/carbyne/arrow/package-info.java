/**
 * Reads and writes tables as Arrow batches. Only {@link io.carbyne.arrow.CarbyneArrow} is public.
 */
@NullMarked
package io.carbyne.arrow;

import org.jspecify.annotations.NullMarked;
