package io.carbyne.index.bitmap;

import io.carbyne.api.index.Key;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Builds terms, the byte strings that name bitmaps. The terms of one column's values, or of the
 * values under one map key, sort in the same order as the values.
 */
final class Terms {
  /** A key of this length or more is cut to it, and followed by its SHA-256. */
  private static final int KEY_BYTES = 96;

  private static final int NULL = 0;
  private static final int NULL_ELEMENT = 1;
  private static final int VALUE = 2;
  private static final int NULL_AT_KEY = 3;
  private static final int VALUE_AT_KEY = 4;

  private Terms() {}

  static byte[] ofNull(int column) {
    return start(column, NULL);
  }

  static byte[] ofNullElement(int column) {
    return start(column, NULL_ELEMENT);
  }

  /** What the terms of a column's values, an array's elements or a map's keys start with. */
  static byte[] beforeValues(int column) {
    return start(column, VALUE);
  }

  static byte[] ofNullAt(int column, Key key) {
    return of(start(column, NULL_AT_KEY), key);
  }

  /** What the terms of a map's values under one key start with. */
  static byte[] beforeValuesAt(int column, Key key) {
    byte[] stored = stored(key);
    return join(join(start(column, VALUE_AT_KEY), new byte[] {(byte) stored.length}), stored);
  }

  static byte[] of(byte[] prefix, Key key) {
    return join(prefix, stored(key));
  }

  /**
   * Whether the key is short enough to be stored in full, so that its term can serve as the bound
   * of a range.
   */
  static boolean isUntruncated(@Nullable Key key) {
    return key == null || key.toBytes().length < KEY_BYTES;
  }

  /** The least term above this one. */
  static byte[] after(byte[] term) {
    return Arrays.copyOf(term, term.length + 1);
  }

  /** The least term above all that start with a prefix. */
  static byte[] afterAll(byte[] prefix) {
    byte[] next = prefix.clone();
    int last = next.length - 1;
    while (++next[last] == 0) {
      last--;
    }
    return Arrays.copyOf(next, last + 1);
  }

  private static byte[] start(int column, int kind) {
    return new byte[] {(byte) (column >> Byte.SIZE), (byte) column, (byte) kind};
  }

  private static byte[] stored(Key key) {
    byte[] bytes = key.toBytes();
    try {
      return bytes.length < KEY_BYTES
          ? bytes
          : join(
              Arrays.copyOf(bytes, KEY_BYTES), MessageDigest.getInstance("SHA-256").digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java has SHA-256", e);
    }
  }

  private static byte[] join(byte[] first, byte[] second) {
    byte[] both = Arrays.copyOf(first, first.length + second.length);
    System.arraycopy(second, 0, both, first.length, second.length);
    return both;
  }
}
