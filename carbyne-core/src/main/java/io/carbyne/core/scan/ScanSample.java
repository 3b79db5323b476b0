package io.carbyne.core.scan;

import io.carbyne.format.file.ReadCache;
import io.carbyne.format.type.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Measures a scan on an even sample of its files and rows, at a cost that does not grow with the
 * table.
 */
public record ScanSample(TableScan scan) {
  private static final int FILES = 64;
  private static final int WINDOWS = 64;
  private static final int WINDOW_ROWS = 1024;

  /**
   * How many rows are left to look at once indexes and the statistics of pages have ruled out what
   * they can. It reads no page.
   */
  public long rowsRead() {
    List<List<BlockletRange>> files = BlockletRange.byFile(scan.ranges());
    int count = Math.min(FILES, files.size());
    List<List<BlockletRange>> sample =
        IntStream.range(0, count)
            .mapToObj(i -> files.get((int) ((long) i * files.size() / count)))
            .toList();
    long left =
        scan
            .table()
            .storage()
            .mapInParallel(
                sample,
                file ->
                    Math.min(
                        TableScan.candidates(file),
                        scan.split(Schema.of(), file).candidateRows(ReadCache.NONE)))
            .stream()
            .mapToLong(Long::longValue)
            .sum();
    long sampled = sample.stream().mapToLong(TableScan::candidates).sum();
    return Math.round((double) left / Math.max(1, sampled) * TableScan.candidates(scan.ranges()));
  }

  /**
   * About how many rows pass the filter.
   *
   * @param ifNoneSeen a guess for a filter so selective that no sampled row passes it
   */
  public double matchingRows(DoubleSupplier ifNoneSeen) {
    long stored = TableScan.rowCount(scan.ranges());
    boolean readsAll = TableScan.candidates(scan.ranges()) <= WINDOWS * WINDOW_ROWS;
    List<BlockletRange> windows = readsAll ? scan.ranges() : windows(stored / WINDOWS);
    LongAdder passed = new LongAdder();
    scan.read(Schema.of(), windows).forEach(batch -> passed.add(batch.rowCount()));
    if (readsAll) {
      return passed.doubleValue();
    }
    double rowsPerSampledRow = (double) stored / TableScan.rowCount(windows);
    return passed.sum() > 0
        ? passed.doubleValue() * rowsPerSampledRow
        : Math.min(rowsPerSampledRow, ifNoneSeen.getAsDouble());
  }

  /**
   * One window in each stride of rows. Its place there varies, or it could keep step with a pattern
   * in the data.
   */
  private List<BlockletRange> windows(long stride) {
    SplittableRandom random = new SplittableRandom(0);
    long[] starts =
        LongStream.range(0, WINDOWS)
            .map(i -> i * stride + random.nextLong(stride - WINDOW_ROWS + 1))
            .toArray();
    List<BlockletRange> windows = new ArrayList<>();
    long before = 0;
    for (BlockletRange range : scan.ranges()) {
      for (long start : starts) {
        if (start < before + range.rows().size() && start + WINDOW_ROWS > before) {
          long from = range.rows().from() + start - before;
          windows.add(range.within(from, from + WINDOW_ROWS));
        }
      }
      before += range.rows().size();
    }
    return windows;
  }
}
