/** The operations that change a table. Each one only checks a snapshot and edits a draft. */
@NullMarked
package io.carbyne.core.txn;

import org.jspecify.annotations.NullMarked;
