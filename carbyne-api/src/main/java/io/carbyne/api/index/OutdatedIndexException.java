package io.carbyne.api.index;

import java.io.IOException;

/**
 * Thrown by {@link Index#open} for a file that is undamaged, but that an older version of its
 * provider built under other rules. Its rows are scanned until the index is refreshed, which
 * replaces it.
 */
public final class OutdatedIndexException extends IOException {
  private static final long serialVersionUID = 1;

  /** The reason is a clause, such as "an older release split its text into other words". */
  public OutdatedIndexException(String reason) {
    super(reason);
  }
}
