package io.carbyne.core.scan;

import io.carbyne.core.meta.Segment;
import io.carbyne.format.file.RowRange;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Statistics;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Works out which rows can be among the first {@code count} in some order. */
record TopNPruning(List<ColumnOrder> order, long count) {
  /** A task holds twice this many values of the sort column. */
  private static final int MAX_ROWS_FOR_BOUND = 10_000;

  /** A filter on the first sort key that all of the top rows pass, as tight as statistics allow. */
  Filter bound(List<BlockletRange> ranges) {
    ColumnOrder key = order.get(0);
    int id = key.columnId();
    Comparator<Value> byKey =
        key.descending() ? Comparator.reverseOrder() : Comparator.naturalOrder();
    Map<Value, Long> rowsByLastValue = new TreeMap<>(byKey);
    long rows = 0;
    for (BlockletRange range : ranges) {
      if (range.coversBlocklet()) {
        Statistics column = range.statistics(id);
        rows += key.nullsFirst() ? column.nullCount() : 0;
        Value last = key.descending() ? column.min() : column.max();
        if (last != null) {
          rowsByLastValue.merge(last, column.valueCount() - column.nullCount(), Long::sum);
        }
      }
    }
    if (rows >= count) {
      return key.leadingNulls();
    }
    for (Map.Entry<Value, Long> last : rowsByLastValue.entrySet()) {
      rows += last.getValue();
      if (rows >= count) {
        return key.upTo(last.getKey());
      }
    }
    return Filter.alwaysTrue();
  }

  /** Whether the first rows of each of the segment's files are its first in this order. */
  boolean startsFilesOf(Segment segment) {
    return followsSortOf(segment) && order.stream().allMatch(ColumnOrder::isStoredOrder);
  }

  private boolean endsFilesOf(Segment segment) {
    return followsSortOf(segment) && order.stream().allMatch(ColumnOrder::isReverseOfStoredOrder);
  }

  private boolean followsSortOf(Segment segment) {
    List<Integer> ids = order.stream().map(ColumnOrder::columnId).toList();
    return Collections.indexOfSubList(segment.sortedBy(), ids) == 0;
  }

  /**
   * In each file that is sorted in this order, drops the rows after the first {@code count} that
   * are certain to pass.
   */
  List<BlockletRange> trim(List<BlockletRange> ranges) {
    List<BlockletRange> kept = new ArrayList<>();
    for (List<BlockletRange> file : BlockletRange.byFile(ranges)) {
      Segment segment = file.get(0).view().segment;
      boolean backwards = endsFilesOf(segment);
      kept.addAll(backwards || startsFilesOf(segment) ? take(file, backwards) : file);
    }
    return kept;
  }

  private Deque<BlockletRange> take(List<BlockletRange> file, boolean backwards) {
    Deque<BlockletRange> kept = new ArrayDeque<>();
    long left = count;
    for (int i = 0; i < file.size() && left > 0; i++) {
      BlockletRange range = file.get(backwards ? file.size() - 1 - i : i);
      if (range.givesEveryRow()) {
        RowRange rows = range.rows();
        range =
            backwards
                ? range.within(rows.to() - left, rows.to())
                : range.within(rows.from(), rows.from() + left);
        left -= range.rows().size();
      }
      if (backwards) {
        kept.addFirst(range);
      } else {
        kept.addLast(range);
      }
    }
    return kept;
  }

  /**
   * A second pass over the sort column and the filter pays where the other columns are much larger.
   */
  @Nullable TopNBound boundInTasks(TableScan scan, Schema projection) {
    Field key = projection.byId().get(order.get(0).columnId());
    if (key == null || count < 1 || count > MAX_ROWS_FOR_BOUND || scan.filter().searchesText()) {
      return null;
    }
    ScanEstimates sizes = new ScanEstimates(scan);
    double firstPass = sizes.plainBytesPerRow(Schema.of(key)) + sizes.filterBytesPerRow();
    return sizes.plainBytesPerRow(projection) >= 2 * firstPass
        ? new TopNBound(order.get(0), (int) count)
        : null;
  }
}
