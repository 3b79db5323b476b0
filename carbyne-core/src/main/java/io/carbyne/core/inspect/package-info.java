/** The rows of the metadata tables, which describe a table's files, partitions and past. */
@NullMarked
package io.carbyne.core.inspect;

import org.jspecify.annotations.NullMarked;
