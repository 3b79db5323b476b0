/**
 * Stored partial aggregates: how they are built and maintained, and how a query is answered from
 * them.
 */
@NullMarked
package io.carbyne.core.preaggregate;

import org.jspecify.annotations.NullMarked;
