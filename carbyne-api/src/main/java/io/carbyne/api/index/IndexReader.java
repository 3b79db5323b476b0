package io.carbyne.api.index;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * An open index file. It is cached, used by many threads at once, and never closed, so it must hold
 * nothing but memory.
 */
public interface IndexReader {
  /** How the rows that a search found relate to the rows that match. */
  enum Answer {
    /** The rows found are exactly those for which all the conditions hold. */
    EXACT,
    /** The rows found include every match, and perhaps other rows. Carbyne tests each of them. */
    CANDIDATES,
    /** So many rows match that a scan is faster. Carbyne ignores the rows found. */
    TOO_MANY
  }

  /** Receives row numbers, in any order and any number of times. Carbyne implements this. */
  interface Rows {
    void add(int row);

    /** Adds the rows from {@code from} to before {@code to}. */
    void addRange(int from, int to);

    /** Adds the rows of a 32-bit Roaring bitmap in the portable format. It is the quickest way. */
    void addRoaring(ByteBuffer bitmap) throws IOException;
  }

  /**
   * Finds every row for which all the conditions hold.
   *
   * @param conditions what {@link Index#choose} returned
   */
  Answer search(List<Condition> conditions, Rows found) throws IOException;

  /**
   * An estimate of the most memory that this reader will hold, which counts towards the cache's
   * limit.
   */
  default long retainedBytes() {
    return 0;
  }
}
