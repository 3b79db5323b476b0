/** The expression tree, the registry of functions, and their evaluation on vectors. */
@NullMarked
package io.carbyne.core.expr;

import org.jspecify.annotations.NullMarked;
