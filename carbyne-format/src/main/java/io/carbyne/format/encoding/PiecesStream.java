package io.carbyne.format.encoding;

import static io.carbyne.format.kernel.Kernels.BLOCK;

import io.carbyne.format.vector.FlatBytesVector;
import java.util.Arrays;

/**
 * Stores text as codes for its substrings, called pieces, which the chunk's dictionary holds. A
 * piece is up to 16 bytes, so a value needs far fewer codes than in FSST, and each code still
 * decodes as one copy of fixed size.
 */
final class PiecesStream extends BytesStream {
  private final byte[] pieces;
  private final int[] pieceStarts;
  private final Extents extents;
  private final LongStream codes;

  /** The output offset of each code in a block, followed by the end of the last. */
  private final int[] places = new int[BLOCK + 1];

  /** Writes the values, of which at least one must not be empty. */
  static void write(FlatBytesVector values, PieceTable table, PageOutput out) {
    long[] codes = new long[values.byteCount() / 4 + 1];
    int count = 0;
    int[] offsets = new int[values.size() + 1];
    byte[] data = values.data();
    for (int row = 0; row < values.size(); row++) {
      for (int at = values.start(row), end = values.end(row); at < end; ) {
        int match = table.longestAt(data, at, end);
        codes = count < codes.length ? codes : Arrays.copyOf(codes, 2 * count);
        codes[count++] = PieceTable.codeOf(match);
        at += PieceTable.lengthOf(match);
      }
      offsets[row + 1] = count;
    }
    out.begin(Encoding.PIECES);
    Extents.write(offsets, values.size(), out);
    LongEncoder.ADAPTIVE.write(codes, count, out);
  }

  PiecesStream(PageInput in, int count, StoredDictionary dictionary) {
    super(count);
    pieces = dictionary.entries().data();
    pieceStarts = dictionary.pieceStarts();
    extents = new Extents(in, count);
    // Each code stands for a byte or more.
    in.requireWithinPage(extents.total());
    codes = in.readLongs(extents.total());
  }

  @Override
  public void read(int[] positions, int size, FlatBytesVector into) {
    for (int i = 0; i < size; ) {
      int first = positions[i] % BLOCK;
      int maxRun = Math.min(size - i, BLOCK - first);
      int run = positions[i + maxRun - 1] - positions[i] == maxRun - 1 ? maxRun : 1;
      while (run < maxRun && positions[i + run] == positions[i] + run) {
        run++;
      }
      readRun(extents.startsIn(positions[i] / BLOCK), first, first + run, into);
      i += run;
    }
  }

  /**
   * Decodes consecutive values in one loop, because the end of each value is a branch that the
   * processor cannot predict.
   */
  private void readRun(int[] starts, int from, int to, FlatBytesVector into) {
    int written = into.byteCount();
    for (int row = from, next = starts[from]; row < to; ) {
      int base = next - next % BLOCK;
      int end = (int) Math.min(starts[to], (long) base + BLOCK);
      places[next - base] = written;
      if (next < end) {
        byte[] out =
            into.reserveBytes(written - into.byteCount() + (end - next) * PieceTable.MAX_LENGTH);
        written = copy(codes.block(next / BLOCK), next - base, end - base, out, written);
      }
      for (; row < to && starts[row + 1] <= end; row++) {
        into.endRow(places[starts[row + 1] - base]);
      }
      next = end;
    }
  }

  private int copy(long[] block, int from, int to, byte[] out, int at) {
    for (int i = from; i < to; i++) {
      int code = (int) block[i];
      int start = pieceStarts[code];
      // This always writes 16 bytes. The excess is overwritten by the next piece, or falls in the
      // vector's slack.
      SymbolTable.WORDS.set(out, at, (long) SymbolTable.WORDS.get(pieces, start));
      SymbolTable.WORDS.set(
          out, at + Long.BYTES, (long) SymbolTable.WORDS.get(pieces, start + Long.BYTES));
      at += pieceStarts[code + 1] - start;
      places[i + 1] = at;
    }
    return at;
  }

  @Override
  public String describe() {
    return "pieces+" + codes.describe();
  }
}
