/** Prints rows as a table, as CSV or as JSON. */
@NullMarked
package io.carbyne.cli.output;

import org.jspecify.annotations.NullMarked;
