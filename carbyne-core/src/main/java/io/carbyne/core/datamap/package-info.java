/** What indexes and pre-aggregates have in common: which data files each of their files covers. */
@NullMarked
package io.carbyne.core.datamap;

import org.jspecify.annotations.NullMarked;
