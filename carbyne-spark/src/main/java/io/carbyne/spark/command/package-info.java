/** The statements that need only a table and a session. */
@NullMarked
package io.carbyne.spark.command;

import org.jspecify.annotations.NullMarked;
