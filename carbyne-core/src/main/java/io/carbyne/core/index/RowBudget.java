package io.carbyne.core.index;

import java.util.concurrent.atomic.AtomicLong;

/** The memory that is left for the row numbers that one scan's index searches find. */
final class RowBudget {
  private final AtomicLong bytesLeft;

  RowBudget(long bytes) {
    bytesLeft = new AtomicLong(bytes);
  }

  long bytesLeft() {
    return bytesLeft.get();
  }

  /**
   * Returns the reply if its rows fit the budget, and otherwise a reply that makes the scan read
   * the file without the index.
   */
  IndexQuery.Reply admit(IndexQuery.Reply reply) {
    long bytes = reply.rows() == null ? 0 : reply.rows().serializedSizeInBytes();
    return bytesLeft.getAndUpdate(left -> left < bytes ? left : left - bytes) < bytes
        ? new IndexQuery.Reply(
            null, false, "it finds more rows than the driver has room for", false)
        : reply;
  }
}
