/** The table and the writers that a DELETE, UPDATE or MERGE uses. */
@NullMarked
package io.carbyne.spark.change;

import org.jspecify.annotations.NullMarked;
