package io.carbyne.format.encoding;

import com.github.luben.zstd.Zstd;
import io.carbyne.format.encoding.SymbolTable.Symbol;
import io.carbyne.format.type.Layout;
import io.carbyne.format.vector.FlatBytesVector;
import java.util.Arrays;
import java.util.List;

/**
 * Chooses the encodings of one column's pages of byte strings. Training FSST's symbols takes
 * milliseconds, so the symbols, and the decision to use them, are reused until the data changes.
 */
public final class BytesEncoder {
  private static final int MIN_FSST_BYTES = 4 << 10;
  private static final int MAX_FSST_AVERAGE_LENGTH = 4 << 10;
  private static final int PAGES_PER_TRIAL = 32;
  private static final int TRIAL_BYTES = 128 << 10;
  private static final int PREFIX_SAMPLE = 256;

  /**
   * FSST is faster than zstd and can decode a single row, so it is preferred even when its output
   * is this many times as large.
   */
  private static final double FSST_ALLOWANCE = 1.25;

  private static final double DRIFT = 1.1;

  private final boolean zstdFollows;
  private List<Symbol> symbols = List.of();
  private double trialRatio;
  private int pagesUntilTrial;

  public BytesEncoder(boolean zstdFollows) {
    this.zstdFollows = zstdFollows;
  }

  /** Starts a page whose values are codes into the chunk's dictionary; the codes follow. */
  public static void markChunkDictionary(PageOutput out) {
    out.begin(Encoding.CHUNK_DICTIONARY);
  }

  /** Writes the values, of which there must be at least one. */
  public void write(FlatBytesVector values, PageOutput out) {
    if (values.type().layout() == Layout.WIDE_DECIMAL) {
      WideStream.write(values, out);
    } else if (DigitsStream.tryWrite(values, out)) {
      return;
    } else if (prefixesPay(values)) {
      PrefixStream.write(values, out, suffixes -> writeWithoutPrefixes(suffixes, out));
    } else {
      writeWithoutPrefixes(values, out);
    }
  }

  private static boolean prefixesPay(FlatBytesVector values) {
    long shared = 0;
    long total = 0;
    for (int row = 1; row < values.size(); row += values.size() / PREFIX_SAMPLE + 1) {
      shared += PrefixStream.sharedLength(values, row) - 1;
      total += values.length(row);
    }
    return shared * 5 > total * 2;
  }

  private void writeWithoutPrefixes(FlatBytesVector values, PageOutput out) {
    int bytes = values.byteCount();
    boolean suitsFsst = bytes >= MIN_FSST_BYTES && bytes / values.size() <= MAX_FSST_AVERAGE_LENGTH;
    if (suitsFsst && --pagesUntilTrial < 0) {
      runTrial(values);
    }
    if (suitsFsst && !symbols.isEmpty()) {
      FlatBytesVector coded = new SymbolTable(symbols).encode(values, values.size());
      if (coded.byteCount() > bytes * trialRatio * DRIFT) {
        pagesUntilTrial = 0;
      }
      if (coded.byteCount() < bytes) {
        FsstStream.write(values, symbols, coded, out);
        return;
      }
    }
    PlainStream.write(values, out);
  }

  private void runTrial(FlatBytesVector values) {
    pagesUntilTrial = PAGES_PER_TRIAL;
    symbols = SymbolTrainer.train(values);
    int rows = 1;
    while (rows < values.size() && values.start(rows) < TRIAL_BYTES) {
      rows++;
    }
    int plainBytes = values.start(rows);
    FlatBytesVector coded = new SymbolTable(symbols).encode(values, rows);
    trialRatio = (double) coded.byteCount() / plainBytes;
    boolean pays =
        trialRatio < 0.9
            && (!zstdFollows
                || zstdSize(coded.data(), coded.byteCount())
                    < zstdSize(values.data(), plainBytes) * FSST_ALLOWANCE);
    if (!pays) {
      symbols = List.of();
    }
  }

  private static int zstdSize(byte[] data, int length) {
    return Zstd.compress(Arrays.copyOf(data, length), 1).length;
  }
}
