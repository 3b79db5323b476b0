/** The log of commits, and the snapshots that are built from it. */
@NullMarked
package io.carbyne.core.log;

import org.jspecify.annotations.NullMarked;
