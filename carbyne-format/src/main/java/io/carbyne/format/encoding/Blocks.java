package io.carbyne.format.encoding;

import static io.carbyne.format.kernel.Kernels.BLOCK;

import java.util.Arrays;

/**
 * Arithmetic on the blocks of a stream, and on selection bitmaps, which have one bit for each
 * value.
 */
final class Blocks {
  static final int WORDS = BLOCK / Long.SIZE;

  private Blocks() {}

  static int count(int values) {
    return (values + BLOCK - 1) / BLOCK;
  }

  static int size(int block, int values) {
    return Math.min(BLOCK, values - block * BLOCK);
  }

  static int words(int values) {
    return (values + Long.SIZE - 1) / Long.SIZE;
  }

  static int width(long unsigned) {
    return Long.SIZE - Long.numberOfLeadingZeros(unsigned);
  }

  static boolean anySelected(long[] bits, int block, int values) {
    long any = 0;
    for (int word = block * WORDS, end = word + words(size(block, values)); word < end; word++) {
      any |= bits[word];
    }
    return any != 0;
  }

  /** Clears the bits from {@code from} to before {@code to}, which is greater. */
  static void clear(long[] bits, int from, int to) {
    int first = from >>> 6;
    int last = (to - 1) >>> 6;
    long head = -1L << from;
    long tail = -1L >>> -to;
    if (first == last) {
      bits[first] &= ~(head & tail);
    } else {
      bits[first] &= ~head;
      Arrays.fill(bits, first + 1, last, 0);
      bits[last] &= ~tail;
    }
  }

  /** The index of the first of some ascending values that is not below the key. */
  static int lowerBound(int[] ascending, int from, int to, int key) {
    int found = Arrays.binarySearch(ascending, from, to, key);
    return found >= 0 ? found : -found - 1;
  }
}
