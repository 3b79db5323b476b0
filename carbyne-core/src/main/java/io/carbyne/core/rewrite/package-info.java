/** The rewrites that turn a plan into a cheaper one with the same result. */
@NullMarked
package io.carbyne.core.rewrite;

import org.jspecify.annotations.NullMarked;
