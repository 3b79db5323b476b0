/**
 * Values that describe a table: its columns, partitioning, sort order, properties and data files.
 */
@NullMarked
package io.carbyne.core.meta;

import org.jspecify.annotations.NullMarked;
