package io.carbyne.format.encoding;

import io.carbyne.format.type.Type;
import io.carbyne.format.vector.FlatBytesVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/** FSST's symbols, arranged to find the longest one at a place in a string with two look-ups. */
final class SymbolTable {
  static final int MAX_SYMBOLS = 255;
  static final int ESCAPE = 255;
  static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final int HASH_BITS = 11;

  /** A string of one to eight bytes, with the first byte in the lowest bits. */
  record Symbol(long bytes, int length) {
    Symbol followedBy(Symbol next) {
      int joined = Math.min(Long.BYTES, length + next.length);
      return new Symbol((bytes | (next.bytes << (length * Byte.SIZE))) & mask(joined), joined);
    }

    /**
     * The hash slot of a symbol of three bytes or more, chosen by its first three. No two symbols
     * may share a slot.
     */
    int slot() {
      return slotOf(bytes);
    }
  }

  // A match packs a symbol's length in its high byte and the symbol's code in its low byte.
  private final char[] byOneByte = new char[1 << 8];
  private final char[] byTwoBytes = new char[1 << 16];
  private final char[] longMatches = new char[1 << HASH_BITS];
  private final long[] longSymbols = new long[1 << HASH_BITS];

  SymbolTable(List<Symbol> symbols) {
    Arrays.fill(byOneByte, match(1, ESCAPE));
    Arrays.fill(longMatches, Character.MAX_VALUE);
    for (int code = 0; code < symbols.size(); code++) {
      Symbol symbol = symbols.get(code);
      if (symbol.length == 1) {
        byOneByte[(int) symbol.bytes] = match(1, code);
      } else if (symbol.length > 2) {
        longMatches[symbol.slot()] = match(symbol.length, code);
        longSymbols[symbol.slot()] = symbol.bytes;
      }
    }
    for (int second = 0; second < 1 << 8; second++) {
      System.arraycopy(byOneByte, 0, byTwoBytes, second << 8, 1 << 8);
    }
    for (int code = 0; code < symbols.size(); code++) {
      if (symbols.get(code).length == 2) {
        byTwoBytes[(int) symbols.get(code).bytes] = match(2, code);
      }
    }
  }

  private static char match(int length, int code) {
    return (char) (length << 8 | code);
  }

  private static long mask(int length) {
    return -1L >>> -(length * Byte.SIZE);
  }

  private static int slotOf(long word) {
    return (((int) word << 8) * 0x9E3779B1) >>> -HASH_BITS;
  }

  /** The longest match at the start of a word, of which {@code left} bytes belong to the string. */
  int find(long word, int left) {
    int slot = slotOf(word);
    int match = longMatches[slot];
    int length = match >>> 8;
    if (length <= Math.min(left, Long.BYTES) && (word & mask(length)) == longSymbols[slot]) {
      return match;
    }
    return left > 1 ? byTwoBytes[(int) word & 0xFFFF] : byOneByte[(int) word & 0xFF];
  }

  /** The codes of the first {@code count} values. */
  FlatBytesVector encode(FlatBytesVector values, int count) {
    FlatBytesVector coded = new FlatBytesVector(Type.BINARY);
    coded.reserveBytes(values.start(count) / 2);
    byte[] data = values.data();
    for (int row = 0; row < count; row++) {
      int at = values.start(row);
      int end = values.end(row);
      byte[] codes = coded.reserveBytes(Math.multiplyExact(2, end - at));
      int written = coded.byteCount();
      while (at < end) {
        long word = (long) WORDS.get(data, at);
        int match = find(word, end - at);
        codes[written++] = (byte) match;
        if ((match & 0xFF) == ESCAPE) {
          codes[written++] = (byte) word;
        }
        at += match >>> 8;
      }
      coded.endRow(written);
    }
    return coded;
  }
}
