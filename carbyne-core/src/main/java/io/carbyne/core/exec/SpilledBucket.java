package io.carbyne.core.exec;

import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.core.sort.SpillFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The encoded rows of one bucket, on local disk. They are written once, and then read once. */
final class SpilledBucket implements AutoCloseable {
  private final SpillFile file;
  private final Deque<Integer> lengths = new ArrayDeque<>();
  private long position;

  SpilledBucket(SortSpace space) {
    try {
      file = new SpillFile(space.spillFolder(), space.encrypted());
    } catch (IOException e) {
      throw failure(e);
    }
  }

  void add(byte[] piece) {
    try {
      file.append(piece, 0, piece.length);
    } catch (IOException e) {
      throw failure(e);
    }
    lengths.add(piece.length);
  }

  /** Null after the last piece. */
  byte @Nullable [] next() {
    if (lengths.isEmpty()) {
      return null;
    }
    byte[] piece = new byte[lengths.remove()];
    try {
      file.read(position, piece, 0, piece.length);
    } catch (IOException e) {
      throw failure(e);
    }
    position += piece.length;
    return piece;
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static UncheckedIOException failure(IOException cause) {
    return new UncheckedIOException(
        "An aggregate cannot spill its groups to local disk. Make room there: "
            + cause.getMessage(),
        cause);
  }
}
