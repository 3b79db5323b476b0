/** The options of DataFrames and the settings of sessions. Each is honoured or refused. */
@NullMarked
package io.carbyne.spark.options;

import org.jspecify.annotations.NullMarked;
