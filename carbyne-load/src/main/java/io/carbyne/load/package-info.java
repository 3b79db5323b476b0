/**
 * A load's options, and how its splits are divided among tasks. This package uses its subpackages,
 * which never use it.
 */
@NullMarked
package io.carbyne.load;

import org.jspecify.annotations.NullMarked;
