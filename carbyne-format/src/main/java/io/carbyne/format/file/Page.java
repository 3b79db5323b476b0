package io.carbyne.format.file;

import io.carbyne.format.encoding.BytesStream;
import io.carbyne.format.encoding.LongStream;
import io.carbyne.format.encoding.PageInput;
import io.carbyne.format.encoding.StoredDictionary;
import io.carbyne.format.type.Layout;
import io.carbyne.format.vector.FlatBytesVector;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One field's page, opened but not decoded.
 *
 * @param presence 1 for each slot that has a value; null if all do, or none does
 * @param longStream fixed-width values, list lengths, or codes into the dictionary
 * @param dictionary the chunk's, if this page uses it
 */
record Page(
    boolean allNull,
    @Nullable LongStream presence,
    @Nullable LongStream longStream,
    @Nullable BytesStream bytesStream,
    @Nullable FlatBytesVector dictionary) {
  static final Page ALL_NULL = new Page(true, null, null, null, null);

  /** Opens the streams of a page in which some slot has a value. */
  static Page open(
      PageInput in,
      Layout layout,
      int count,
      boolean hasNulls,
      @Nullable StoredDictionary dictionary) {
    LongStream presence = hasNulls ? in.readLongs(count) : null;
    if (layout == Layout.STRUCT) {
      return new Page(false, presence, null, null, null);
    }
    if (!layout.isBytes()) {
      return new Page(false, presence, in.readLongs(count), null, null);
    }
    if (layout == Layout.WIDE_DECIMAL) {
      return new Page(false, presence, null, in.readWideDecimals(count), null);
    }
    return dictionary != null && in.readChunkDictionaryMark()
        ? new Page(false, presence, in.readLongs(count), null, dictionary.entries())
        : new Page(false, presence, null, in.readBytes(count), null);
  }

  LongStream longs() {
    return Objects.requireNonNull(longStream, "the page holds no integers");
  }

  BytesStream bytes() {
    return Objects.requireNonNull(bytesStream, "the page holds no bytes");
  }

  String describe() {
    if (bytesStream != null) {
      return bytesStream.describe();
    }
    if (longStream != null) {
      return (dictionary == null ? "" : "dictionary+") + longStream.describe();
    }
    return allNull ? "all null" : "nulls only";
  }
}
