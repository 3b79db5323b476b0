/** The data file format and its building blocks. Nothing here knows about tables or engines. */
@NullMarked
package io.carbyne.format;

import org.jspecify.annotations.NullMarked;
