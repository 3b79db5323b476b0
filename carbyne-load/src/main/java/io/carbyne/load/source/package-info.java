/** What the readers of all text formats share: files, batches of records, and bad records. */
@NullMarked
package io.carbyne.load.source;

import org.jspecify.annotations.NullMarked;
