/** Compaction, clean-up and verification. */
@NullMarked
package io.carbyne.core.maintain;

import org.jspecify.annotations.NullMarked;
