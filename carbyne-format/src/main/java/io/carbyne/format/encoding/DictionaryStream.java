package io.carbyne.format.encoding;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Stores a page's few distinct longs in sorted order, and a code for each position. */
final class DictionaryStream extends LongStream {
  private final int size;
  private final long[] entries;
  private final LongStream codes;

  /** The distinct values of a page, in a hash table. */
  static final class Distinct {
    private final long[] keys;
    private final int[] codePlusOne;
    private final int shift;
    private int size;

    private Distinct(int maximum) {
      int slots = Integer.highestOneBit(maximum) * 4;
      keys = new long[slots];
      codePlusOne = new int[slots];
      shift = Long.numberOfLeadingZeros(slots - 1);
    }

    /**
     * Collects the distinct values. Returns null as soon as there are more than {@code maximum}.
     */
    static @Nullable Distinct of(long[] values, int count, int maximum) {
      Distinct distinct = new Distinct(maximum);
      for (int i = 0; i < count; i++) {
        int slot = distinct.slot(values[i]);
        if (distinct.codePlusOne[slot] == 0) {
          if (distinct.size == maximum) {
            return null;
          }
          distinct.keys[slot] = values[i];
          distinct.codePlusOne[slot] = ++distinct.size;
        }
      }
      return distinct;
    }

    private int slot(long value) {
      int slot = (int) (((value ^ (value >>> 32)) * 0x9E3779B97F4A7C15L) >>> shift);
      while (codePlusOne[slot] != 0 && keys[slot] != value) {
        slot = (slot + 1) & (keys.length - 1);
      }
      return slot;
    }

    void write(long[] values, int count, PageOutput out, LongEncoder children) {
      long[] entries = new long[size];
      for (int slot = 0; slot < keys.length; slot++) {
        if (codePlusOne[slot] != 0) {
          entries[codePlusOne[slot] - 1] = keys[slot];
        }
      }
      Arrays.sort(entries);
      for (int code = 0; code < size; code++) {
        codePlusOne[slot(entries[code])] = code + 1;
      }
      long[] codes = new long[count];
      for (int i = 0; i < count; i++) {
        codes[i] = codePlusOne[slot(values[i])] - 1L;
      }
      out.begin(Encoding.DICTIONARY);
      out.writeUnsigned(size);
      children.write(entries, size, out);
      children.write(codes, count, out);
    }
  }

  DictionaryStream(PageInput in, int count) {
    super(count);
    size = in.readCount(count);
    entries = in.readLongs(size).decodeAll();
    codes = in.readLongs(count);
  }

  @Override
  void decodeBlock(int block, long[] into, int at) {
    codes.decodeBlock(block, into, at);
    for (int i = at, end = at + Blocks.size(block, count); i < end; i++) {
      into[i] = entries[(int) into[i]];
    }
  }

  @Override
  public void select(LongMatcher test, long[] bits) {
    codes.select(LongMatcher.ofCodes(size, code -> test.test(entries[code])), bits);
  }

  @Override
  public String describe() {
    return "dictionary+" + codes.describe();
  }
}
