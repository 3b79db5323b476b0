/** Reads JSON files and messages straight into vectors. */
@NullMarked
package io.carbyne.load.json;

import org.jspecify.annotations.NullMarked;
