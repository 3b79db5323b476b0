package io.carbyne.format.encoding;

import io.carbyne.format.encoding.SymbolTable.Symbol;
import io.carbyne.format.vector.FlatBytesVector;
import java.util.List;

/**
 * Stores strings as one-byte codes for common substrings: FSST (Boncz, Neumann and Leis, 2020).
 * Each value can be decoded independently.
 */
final class FsstStream extends BytesStream {
  private final long[] symbols = new long[256];
  private final byte[] lengths = new byte[256];
  private final int longestValue;
  private final Slices codes;

  static void write(
      FlatBytesVector values, List<Symbol> symbols, FlatBytesVector coded, PageOutput out) {
    out.begin(Encoding.FSST);
    out.writeUnsigned(symbols.size());
    for (Symbol symbol : symbols) {
      out.writeUnsigned(symbol.length());
      for (int i = 0; i < symbol.length(); i++) {
        out.writeByte((int) (symbol.bytes() >>> (i * Byte.SIZE)));
      }
    }
    int longest = 0;
    for (int row = 0; row < values.size(); row++) {
      longest = Math.max(longest, values.length(row));
    }
    out.writeUnsigned(longest);
    Slices.write(coded, out);
  }

  FsstStream(PageInput in, int count) {
    super(count);
    for (int code = 0, size = in.readCount(SymbolTable.MAX_SYMBOLS); code < size; code++) {
      lengths[code] = (byte) in.readCount(Long.BYTES);
      for (int i = 0; i < lengths[code]; i++) {
        symbols[code] |= (long) in.readByte() << (i * Byte.SIZE);
      }
    }
    longestValue = in.readCount(Integer.MAX_VALUE);
    codes = new Slices(in, count);
  }

  @Override
  public void read(int[] positions, int size, FlatBytesVector into) {
    byte[] in = codes.bytes();
    for (int i = 0; i < size; i++) {
      int at = codes.start(positions[i]);
      int end = codes.end(positions[i]);
      byte[] out = into.reserveBytes(Math.min(longestValue, (long) (end - at) * Long.BYTES));
      int written = into.byteCount();
      while (at < end) {
        int code = in[at++] & 0xFF;
        if (code == SymbolTable.ESCAPE) {
          out[written++] = in[at++];
        } else {
          // This always writes eight bytes. The excess is overwritten by the next symbol, or falls
          // in the vector's slack.
          SymbolTable.WORDS.set(out, written, symbols[code]);
          written += lengths[code];
        }
      }
      into.endRow(written);
    }
    // In a damaged page, a value longer than the recorded maximum would have used up the vector's
    // slack. This restores it.
    into.reserveBytes(0);
  }

  @Override
  public String describe() {
    return "fsst";
  }

  @Override
  void expect(int first, int last) {
    codes.require(first, last);
  }
}
