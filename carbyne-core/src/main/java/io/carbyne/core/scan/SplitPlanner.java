package io.carbyne.core.scan;

import io.carbyne.format.file.WriteOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/** Cuts blocklet ranges into splits of even cost, so that the tasks end together. */
final class SplitPlanner {
  private static final long MAX_BYTES = 128 << 20;

  /** Below this, starting another task costs more than it saves. */
  private static final long MIN_BYTES = 1 << 20;

  private static final long BYTES_TO_OPEN = 64 << 10;

  /**
   * The engine's work on a row costs as much as reading this many bytes, however small the stored
   * row is.
   */
  private static final long BYTES_PER_ROW = 8;

  /** Splitting a row's text into words costs as much as reading this many bytes. */
  private static final long BYTES_PER_TEXT = 256;

  private final Collection<Integer> fieldIds;

  /** The fields are those that will be read. */
  SplitPlanner(Collection<Integer> fieldIds) {
    this.fieldIds = fieldIds;
  }

  List<List<BlockletRange>> plan(List<BlockletRange> ranges, int parallelism) {
    double[] costs = ranges.stream().mapToDouble(this::cost).toArray();
    double total = Arrays.stream(costs).sum();
    double waves = Math.ceil(total / MAX_BYTES / parallelism);
    double target =
        total / Math.max(1, Math.min(waves * parallelism, Math.floor(total / MIN_BYTES)));
    List<List<BlockletRange>> splits = new ArrayList<>();
    double room = 0;
    for (int i = 0; i < costs.length; i++) {
      BlockletRange rest = ranges.get(i);
      double perRow = costs[i] / rest.rows().size();
      while (rest.rows().size() > 0) {
        if (room < perRow) {
          splits.add(new ArrayList<>());
          room = target;
        }
        // Ending on a page's edge spares two tasks from reading the same page.
        long page = WriteOptions.MAX_PAGE_ROWS;
        long pages =
            (long) (rest.rows().from() - rest.blocklet().rows().from() + room / perRow) / page;
        long end = rest.blocklet().rows().from() + (pages + 1) * page;
        BlockletRange taken = rest.within(0, end);
        splits.get(splits.size() - 1).add(taken);
        room -= taken.rows().size() * perRow;
        rest = rest.within(end, Long.MAX_VALUE);
      }
    }
    return splits;
  }

  private double cost(BlockletRange range) {
    return BYTES_TO_OPEN
        + range.bytesToRead(fieldIds)
        + (double) BYTES_PER_ROW * range.candidates()
        + (range.filter().searchesText() ? (double) BYTES_PER_TEXT * range.candidates() : 0);
  }
}
