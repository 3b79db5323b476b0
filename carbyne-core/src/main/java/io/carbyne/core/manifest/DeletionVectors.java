package io.carbyne.core.manifest;

import io.carbyne.core.meta.DeletionVector;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.Checksums;
import io.carbyne.format.storage.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** A file of bitmaps of deleted rows, one after another. The log knows where each lies. */
public final class DeletionVectors implements AutoCloseable {
  private final Storage storage;
  private final String path;
  private @Nullable OutputStream out;
  private long length;

  /** The file is created when it gets its first bitmap, and is durable once closed. */
  public DeletionVectors(Storage storage, String path) {
    this.storage = storage;
    this.path = path;
  }

  public DeletionVector add(RoaringBitmap rows) {
    rows.runOptimize();
    ByteBuffer bytes = ByteBuffer.allocate(rows.serializedSizeInBytes());
    rows.serialize(bytes);
    try {
      out = out != null ? out : storage.create(path);
      out.write(bytes.array());
    } catch (IOException e) {
      throw failure(e);
    }
    long offset = length;
    length += bytes.capacity();
    return new DeletionVector(
        path, offset, bytes.capacity(), Checksums.of(bytes.array()), rows.getCardinality());
  }

  @Override
  public void close() {
    try {
      if (out != null) {
        out.close();
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private CarbyneException failure(IOException cause) {
    return new CarbyneException(
        ErrorCode.STORAGE_FAILURE,
        "Could not write %s/%s (%s). Check that its folder can be written to, and has room."
            .formatted(storage.location(), path, cause),
        cause);
  }

  /** Reads one deletion vector. {@link DeletionReader} is quicker for many. */
  public static RoaringBitmap read(Storage storage, @Nullable DeletionVector vector) {
    try (DeletionReader reader = new DeletionReader(storage, /* readsOne= */ true)) {
      return reader.read(vector);
    }
  }
}
