package io.carbyne.core.scan;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.type.Schema;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/**
 * A split as bytes, for an engine whose workers reach the storage by their own means. Flink keeps
 * these bytes in its savepoints, so a later release must still read them.
 */
public final class SplitCodec {
  private static final ObjectInputFilter OWN_CLASSES =
      ObjectInputFilter.Config.createFilter(
          "io.carbyne.**;java.lang.*;java.util.*;"
              + RoaringBitmap.class.getPackageName()
              + ".*;!*");

  private record Rows(Schema projection, List<Split.Part> parts, long limit)
      implements Serializable {}

  private SplitCodec() {}

  public static byte[] encode(Split split) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(new Rows(split.projection(), split.parts(), split.limit()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  public static Split decode(byte[] bytes, Storage storage) {
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      in.setObjectInputFilter(OWN_CLASSES);
      Rows rows = (Rows) in.readObject();
      return new Split(storage, rows.projection, rows.parts, rows.limit);
    } catch (IOException | ClassNotFoundException e) {
      throw new CarbyneException(
          ErrorCode.INVALID_ARGUMENT,
          "A split cannot be read (%s). Install one release of Carbyne on every machine."
              .formatted(e),
          e);
    }
  }
}
