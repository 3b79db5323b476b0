package io.carbyne.format.encoding;

import io.carbyne.format.vector.FlatBytesVector;
import org.jspecify.annotations.Nullable;

/** Byte strings as they lie in a page: their extents, and then their bytes. */
final class Slices {
  private final byte[] bytes;
  private final @Nullable BulkBytes bulk;
  private final Extents extents;
  private final int first;

  static void write(FlatBytesVector values, PageOutput out) {
    Extents.write(values.offsets(), values.size(), out);
    out.writeBytes(values.data(), 0, values.byteCount());
  }

  Slices(PageInput in, int count) {
    bytes = in.bytes();
    bulk = in.bulk();
    extents = new Extents(in, count);
    first = in.skipBulk(extents.total());
  }

  byte[] bytes() {
    return bytes;
  }

  int start(int position) {
    return first + extents.start(position);
  }

  /** Call this before touching the value's bytes, since it also makes sure that they are there. */
  int end(int position) {
    int end = first + extents.end(position);
    if (bulk != null) {
      bulk.require(start(position), end);
    }
    return end;
  }

  /** Makes sure that the bytes of a run of values are there. */
  void require(int firstPosition, int lastPosition) {
    if (bulk != null) {
      bulk.require(start(firstPosition), first + extents.end(lastPosition));
    }
  }
}
