/** Searches and validates UTF-8 bytes without decoding them. */
@NullMarked
package io.carbyne.load.text;

import org.jspecify.annotations.NullMarked;
