package io.carbyne.hbase;

import java.io.Closeable;
import java.io.IOException;
import java.util.Collection;

/**
 * Writes many users in large batches, several at a time. A loader is not thread-safe, and a user's
 * last change wins. Everything is written once {@link #close} returns. After a failure, repeat the
 * entire load.
 */
public interface Loader extends Closeable {
  /** Gives a user these tags and no others. */
  void put(long uid, Collection<Tag> tags) throws IOException;

  void delete(long uid) throws IOException;
}
