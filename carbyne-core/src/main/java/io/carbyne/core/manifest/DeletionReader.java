package io.carbyne.core.manifest;

import io.carbyne.core.meta.DeletionVector;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.Checksums;
import io.carbyne.format.storage.InputFile;
import io.carbyne.format.storage.Storage;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Reads deletion vectors. Those of one commit share a file, which stays open between them. */
public final class DeletionReader implements AutoCloseable {
  private final Storage storage;
  private @Nullable InputFile open;
  private String openPath = "";
  private final boolean readsOne;

  public DeletionReader(Storage storage) {
    this(storage, /* readsOne= */ false);
  }

  /** A reader of one vector takes the vector's end for the file's, which saves a request. */
  DeletionReader(Storage storage, boolean readsOne) {
    this.storage = storage;
    this.readsOne = readsOne;
  }

  /** The positions of the deleted rows; none, given null. */
  public RoaringBitmap read(@Nullable DeletionVector vector) {
    RoaringBitmap rows = new RoaringBitmap();
    if (vector == null) {
      return rows;
    }
    if (open == null || !openPath.equals(vector.path())) {
      close();
      open =
          readsOne
              ? storage.open(vector.path(), vector.offset() + vector.length())
              : storage.open(vector.path());
      openPath = vector.path();
    }
    try {
      if (open.length() - vector.length() < vector.offset()) {
        throw new IOException("it is cut short");
      }
      byte[] bytes = new byte[vector.length()];
      open.read(vector.offset(), bytes, 0, bytes.length);
      if (Checksums.of(bytes) != vector.checksum()) {
        throw new IOException("it does not match its checksum");
      }
      decode(bytes, vector.rows(), rows);
    } catch (IOException e) {
      open.evict();
      throw new CarbyneException(
          ErrorCode.CORRUPT,
          "The list of deleted rows %s is damaged: %s. Restore it from a copy."
              .formatted(open.name(), e.getMessage()),
          e);
    }
    return rows;
  }

  private static void decode(byte[] bytes, int count, RoaringBitmap into) throws IOException {
    try {
      into.deserialize(ByteBuffer.wrap(bytes));
      if (into.validate()
          && into.getLongCardinality() == count
          && (count == 0 || into.last() >= 0)) {
        return;
      }
    } catch (IOException | RuntimeException e) {
      throw new IOException("it is not a Roaring bitmap", e);
    }
    throw new IOException("it does not hold the %s positions that the log counts".formatted(count));
  }

  @Override
  public void close() {
    if (open != null) {
      open.close();
      open = null;
    }
  }
}
