package io.carbyne.format.encoding;

import io.carbyne.format.type.Type;
import io.carbyne.format.vector.FlatBytesVector;
import java.util.stream.IntStream;

/**
 * A dictionary of substrings, called pieces, that finds the longest piece at a position in a
 * string. Every single byte is a piece, so any text can be encoded. A match is an int that packs a
 * piece's code and its length.
 */
public final class PieceTable {
  static final int MAX_LENGTH = 2 * Long.BYTES;

  private static final int CODE_BITS = 16;
  private static final int PREFIX_BITS = 14;
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  /** For each length of piece, the two masks that select its bytes from two words. */
  private static final long[] MASKS =
      IntStream.range(0, 2 * (MAX_LENGTH + 1))
          .map(i -> Math.min(Long.BYTES, i / 2 - i % 2 * Long.BYTES))
          .mapToLong(bytes -> bytes <= 0 ? 0 : -1L >>> -(bytes * Byte.SIZE))
          .toArray();

  private final FlatBytesVector pieces = new FlatBytesVector(Type.BINARY);
  private final char[] codeOfByte = new char[1 << Byte.SIZE];

  /** The bytes of each piece, as two words padded with zeros. */
  private final long[] words;

  /**
   * A hash table of matches. Each slot also holds more bits of the hash, to reject collisions
   * early.
   */
  private final int[] slots;

  // Bit sets of the lengths that pieces have, indexed by a hash of their first eight bytes, or of
  // the first two for shorter pieces.
  private final char[] longLengths = new char[1 << PREFIX_BITS];
  private final byte[] shortLengths = new byte[1 << PREFIX_BITS];

  PieceTable(int capacity) {
    words = new long[2 * capacity];
    slots = new int[Integer.highestOneBit(capacity - 1) * 8];
  }

  /**
   * Chooses pieces for some text, which takes tens of milliseconds. Codes are assigned in the
   * pieces' sorted order.
   */
  public static PieceTable train(FlatBytesVector values) {
    return PieceTrainer.train(values);
  }

  /**
   * Writes values, of which at least one is not empty, for a chunk whose dictionary is the pieces.
   */
  public void write(FlatBytesVector values, PageOutput out) {
    PiecesStream.write(values, this, out);
  }

  /** The pieces, in the order of their codes. */
  public FlatBytesVector pieces() {
    return pieces;
  }

  static int codeOf(int match) {
    return (char) match;
  }

  static int lengthOf(int match) {
    return (match >>> CODE_BITS & (MAX_LENGTH - 1)) + 1;
  }

  /**
   * Adds a piece under the next code, unless it is present, and returns its match. The data must be
   * a vector's array, since reads may run into its slack.
   */
  int add(byte[] data, int at, int length) {
    long first = word(data, at) & MASKS[2 * length];
    long second = word(data, at + Long.BYTES) & MASKS[2 * length + 1];
    long hash = hash(first, second, length);
    int slot = slotOf(first, second, length, hash);
    if (slots[slot] == 0) {
      int code = pieces.size();
      pieces.append(data, at, length);
      words[2 * code] = first;
      words[2 * code + 1] = second;
      slots[slot] = tag(hash, length) | code;
      if (length == 1) {
        codeOfByte[(int) first] = (char) code;
      } else if (length < Long.BYTES) {
        shortLengths[prefixOf(first & 0xFFFF)] |= (byte) (1 << (length - 1));
      } else {
        longLengths[prefixOf(first)] |= (char) (1 << (length - 1));
      }
    }
    return slots[slot];
  }

  /**
   * Returns the match of the longest piece that the slice starts with. The data must be a vector's
   * array.
   */
  int longestAt(byte[] data, int at, int end) {
    long firstWord = word(data, at);
    long secondWord = word(data, at + Long.BYTES);
    int lengths = longLengths[prefixOf(firstWord)] | shortLengths[prefixOf(firstWord & 0xFFFF)];
    for (lengths &= (1 << Math.min(end - at, MAX_LENGTH)) - 1; lengths != 0; ) {
      int length = Integer.SIZE - Integer.numberOfLeadingZeros(lengths);
      long first = firstWord & MASKS[2 * length];
      long second = secondWord & MASKS[2 * length + 1];
      int match = slots[slotOf(first, second, length, hash(first, second, length))];
      if (match != 0) {
        return match;
      }
      lengths ^= 1 << (length - 1);
    }
    return codeOfByte[(int) firstWord & 0xFF];
  }

  /** The piece's slot, or the empty one where it belongs. */
  private int slotOf(long first, long second, int length, long hash) {
    int tag = tag(hash, length);
    for (int probe = (int) (hash >>> (Long.SIZE - CODE_BITS)); ; probe++) {
      int slot = probe & (slots.length - 1);
      int code = codeOf(slots[slot]);
      if (slots[slot] == 0
          || (slots[slot] == (tag | code)
              && words[2 * code] == first
              && words[2 * code + 1] == second)) {
        return slot;
      }
    }
  }

  private static long hash(long first, long second, int length) {
    return (first + length) * GOLDEN_RATIO ^ Long.rotateLeft(second * GOLDEN_RATIO, 7);
  }

  /** The upper half of a match. It is never 0, which marks an empty slot. */
  private static int tag(long hash, int length) {
    return (((int) (hash >>> Integer.SIZE) & -MAX_LENGTH) | MAX_LENGTH | (length - 1)) << CODE_BITS;
  }

  private static int prefixOf(long bytes) {
    return (int) ((bytes * GOLDEN_RATIO) >>> -PREFIX_BITS);
  }

  private static long word(byte[] data, int at) {
    return (long) SymbolTable.WORDS.get(data, at);
  }
}
