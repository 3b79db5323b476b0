/** Finds tables by name in a warehouse folder, and opens them. */
@NullMarked
package io.carbyne.core.catalog;

import org.jspecify.annotations.NullMarked;
