/**
 * Immutable values that describe a table: its definition, its snapshots and their segments, and the
 * options and results of changes to them.
 */
@NullMarked
package io.carbyne.core.meta;

import org.jspecify.annotations.NullMarked;
