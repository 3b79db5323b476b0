/** Vectorised operators, which take batches and give batches. */
@NullMarked
package io.carbyne.core.exec;

import org.jspecify.annotations.NullMarked;
