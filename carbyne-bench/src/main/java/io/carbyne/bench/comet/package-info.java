/** DataFusion Comet as a peer, in a process of its own. */
@NullMarked
package io.carbyne.bench.comet;

import org.jspecify.annotations.NullMarked;
