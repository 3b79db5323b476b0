package io.carbyne.format.encoding;

import io.carbyne.format.vector.FlatBytesVector;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * Chooses the pieces for some text. As in OnPair (Gargiulo and others, 2025), a single pass merges
 * two neighbouring pieces when it sees the pair for the second time. It generates more pieces than
 * needed, and keeps the most used.
 */
final class PieceTrainer {
  private static final int PIECES = 4096;
  private static final int CANDIDATES = 2 * PIECES;
  private static final int SAMPLE_BYTES = 768 << 10;
  private static final int PAIR_BITS = 18;
  private static final int SINGLE_BYTES = 1 << Byte.SIZE;

  private final FlatBytesVector values;
  private final int step;

  private PieceTrainer(FlatBytesVector values) {
    this.values = values;
    this.step = values.byteCount() / SAMPLE_BYTES + 1;
  }

  /** The codes follow the order of the pieces' bytes. */
  static PieceTable train(FlatBytesVector values) {
    PieceTrainer trainer = new PieceTrainer(values);
    return trainer.keepMostUsed(trainer.joinPairs());
  }

  private PieceTable joinPairs() {
    PieceTable table = new PieceTable(CANDIDATES);
    byte[] single = new byte[FlatBytesVector.SLACK];
    for (int value = 0; value < SINGLE_BYTES; value++) {
      single[0] = (byte) value;
      table.add(single, 0, 1);
    }
    // On a hash collision the new pair replaces the old one, which only delays a merge.
    int[] met = new int[1 << PAIR_BITS];
    byte[] data = values.data();
    for (int row = 0; row < values.size() && table.pieces().size() < CANDIDATES; row += step) {
      for (int at = values.start(row), end = sampleEnd(row), last = 0; at < end; ) {
        int match = table.longestAt(data, at, end);
        int start = at - PieceTable.lengthOf(last);
        at += PieceTable.lengthOf(match);
        if (start >= values.start(row) && at - start <= PieceTable.MAX_LENGTH) {
          int pair = PieceTable.codeOf(last) * CANDIDATES + PieceTable.codeOf(match);
          int slot = (pair * 0x9E3779B1) >>> -PAIR_BITS;
          if (met[slot] == pair && table.pieces().size() < CANDIDATES) {
            match = table.add(data, start, at - start);
          }
          met[slot] = pair;
        }
        last = match;
      }
    }
    return table;
  }

  private PieceTable keepMostUsed(PieceTable table) {
    FlatBytesVector pieces = table.pieces();
    int[] uses = new int[pieces.size()];
    for (int row = 0; row < values.size(); row += step) {
      for (int at = values.start(row), end = sampleEnd(row); at < end; ) {
        int match = table.longestAt(values.data(), at, end);
        uses[PieceTable.codeOf(match)]++;
        at += PieceTable.lengthOf(match);
      }
    }
    PieceTable kept = new PieceTable(PIECES);
    // The first codes are the single bytes, without which some text could not be written.
    Arrays.fill(uses, 0, SINGLE_BYTES, Integer.MAX_VALUE);
    IntStream.range(0, uses.length)
        .filter(code -> uses[code] > 1)
        .boxed()
        .sorted(Comparator.comparingInt(code -> -uses[code]))
        .limit(PIECES)
        .sorted((left, right) -> pieces.compare(left, pieces, right))
        .forEach(code -> kept.add(pieces.data(), pieces.start(code), pieces.length(code)));
    return kept;
  }

  private int sampleEnd(int row) {
    return values.start(row) + Math.min(values.length(row), SAMPLE_BYTES);
  }
}
