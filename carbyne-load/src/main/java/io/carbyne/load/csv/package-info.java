/** Reads CSV files straight into vectors, in parallel. */
@NullMarked
package io.carbyne.load.csv;

import org.jspecify.annotations.NullMarked;
