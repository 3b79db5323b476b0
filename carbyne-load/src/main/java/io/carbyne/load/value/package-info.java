/** Parses the text of a value into a vector, for every type. */
@NullMarked
package io.carbyne.load.value;

import org.jspecify.annotations.NullMarked;
