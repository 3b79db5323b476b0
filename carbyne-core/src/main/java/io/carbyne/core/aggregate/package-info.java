/** Runs a partial aggregation on a table's splits, and estimates its size. */
@NullMarked
package io.carbyne.core.aggregate;

import org.jspecify.annotations.NullMarked;
