/** Finds the order, index or pre-aggregate that would make a query read less. */
@NullMarked
package io.carbyne.core.advice;

import org.jspecify.annotations.NullMarked;
