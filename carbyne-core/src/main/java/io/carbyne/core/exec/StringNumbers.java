package io.carbyne.core.exec;

import io.carbyne.format.type.Type;
import io.carbyne.format.vector.BytesVector;
import io.carbyne.format.vector.DictionaryVector;
import io.carbyne.format.vector.FlatBytesVector;
import io.carbyne.format.vector.LongVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Numbers distinct byte strings, and null. A dictionary's entry is looked up once. */
final class StringNumbers extends HashSlots {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final FlatBytesVector entries;
  private final LongVector numbers = new LongVector(Type.INT);
  private BytesVector source;
  private @Nullable FlatBytesVector dictionary;
  private int[] numberPlusOneOfCode = {};

  StringNumbers(Type type) {
    entries = new FlatBytesVector(type);
    source = entries;
  }

  /** The strings, by number. */
  FlatBytesVector entries() {
    return entries;
  }

  /** Each row's number, in a vector that the next call reuses. */
  LongVector number(BytesVector strings) {
    source = strings;
    int rows = strings.size();
    numbers.clear();
    long[] out = numbers.extend(rows);
    if (strings instanceof DictionaryVector coded) {
      numberCodes(coded, out, rows);
    } else {
      for (int row = 0; row < rows; row++) {
        out[row] = hash(row);
      }
      touch(out, rows);
      for (int row = 0; row < rows; row++) {
        out[row] = find(out[row], row);
      }
    }
    return numbers;
  }

  private void numberCodes(DictionaryVector coded, long[] out, int rows) {
    if (coded.dictionary() != dictionary) {
      dictionary = coded.dictionary();
      numberPlusOneOfCode = new int[dictionary.size() + 1];
    }
    int[] known = numberPlusOneOfCode;
    long[] codes = coded.codes();
    boolean hasNulls = coded.hasNulls();
    for (int row = 0; row < rows; row++) {
      int code = hasNulls && coded.isNull(row) ? known.length - 1 : (int) codes[row];
      int found = known[code];
      if (found == 0) {
        found = find(hash(row), row) + 1;
        known[code] = found;
      }
      out[row] = found - 1L;
    }
  }

  private long hash(int row) {
    return hash(source, row);
  }

  static long hash(BytesVector strings, int row) {
    if (strings.isNull(row)) {
      return GOLDEN_RATIO;
    }
    byte[] data = strings.data();
    int at = strings.start(row);
    int end = strings.end(row);
    long hash = (end - at) * GOLDEN_RATIO;
    for (; end - at >= Long.BYTES; at += Long.BYTES) {
      hash = mix(hash, (long) WORDS.get(data, at));
    }
    // Vectors have slack past their last value.
    return mix(hash, (long) WORDS.get(data, at) & ~(-1L << ((end - at) * Byte.SIZE)));
  }

  @Override
  boolean holds(int entry, int row) {
    return (source.isNull(row) || entries.isNull(entry))
        ? source.isNull(row) && entries.isNull(entry)
        : Arrays.equals(
            entries.data(),
            entries.start(entry),
            entries.end(entry),
            source.data(),
            source.start(row),
            source.end(row));
  }

  @Override
  void append(int row) {
    if (source.isNull(row)) {
      entries.appendNull();
    } else {
      entries.append(source.data(), source.start(row), source.length(row));
    }
  }

  @Override
  long retainedBytes() {
    return super.retainedBytes() + entries.retainedBytes();
  }
}
