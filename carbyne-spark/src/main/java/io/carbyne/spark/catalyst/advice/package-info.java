/** EXPLAIN ADVICE, which spells the core's advice as statements. */
@NullMarked
package io.carbyne.spark.catalyst.advice;

import org.jspecify.annotations.NullMarked;
