package io.carbyne.core.connect;

import io.carbyne.core.sort.Slabs;
import io.carbyne.format.type.Value;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Shares the rows of a write to a clustered table among tasks. It cuts a sample of them into cells
 * of equal size, each of which is a narrow range of every cluster column. A task then clusters one
 * cell, so many tasks together lay the rows out as well as one would.
 */
public final class ClusterCells implements Serializable {
  private static final long serialVersionUID = 1;

  /** With fewer rows, a task would write a needlessly small file. */
  private static final long MIN_ROWS = 1_000_000;

  /** A bound that is cut short is still a bound, and keeps a sample of huge values small. */
  private static final int MAX_SAMPLED_BYTES = 1024;

  /** One row's values in the cluster columns. */
  public record Point(List<@Nullable Value> values) implements Serializable {
    /** The form to keep in a sample. */
    public Point shortened() {
      List<@Nullable Value> kept = new ArrayList<>(values);
      kept.replaceAll(
          value ->
              value instanceof Value.Bytes bytes && bytes.value().length > MAX_SAMPLED_BYTES
                  ? Value.of(Arrays.copyOf(bytes.value(), MAX_SAMPLED_BYTES))
                  : value);
      return new Point(kept);
    }
  }

  /** Orders points by one column, and then by those after it, around to the one before it. */
  private record Order(int first) implements Comparator<Point>, Serializable {
    private static final Comparator<@Nullable Value> VALUES =
        Comparator.nullsFirst(Comparator.naturalOrder());

    @Override
    public int compare(Point left, Point right) {
      int width = left.values.size();
      int comparison = 0;
      for (int i = 0; comparison == 0 && i < width; i++) {
        int column = (first + i) % width;
        comparison = VALUES.compare(left.values.get(column), right.values.get(column));
      }
      return comparison;
    }
  }

  private final Order order;
  private final int firstCell;

  /** The least point of each slab but the first. */
  private final List<Point> bounds = new ArrayList<>();

  private final List<ClusterCells> slabs = new ArrayList<>();

  /** Cuts a uniform sample into this many cells. */
  public ClusterCells(List<Point> sample, int cells) {
    this(new ArrayList<>(sample), 0, 0, cells);
  }

  private ClusterCells(List<Point> sample, int column, int firstCell, int cells) {
    this.order = new Order(column);
    this.firstCell = firstCell;
    if (cells == 1 || sample.isEmpty()) {
      return;
    }
    sample.sort(order);
    long count = Slabs.count(cells, sample.get(0).values.size() - column);
    for (int slab = 0; slab < count; slab++) {
      long before = Slabs.piecesBefore(slab, count, cells);
      long end = Slabs.piecesBefore(slab + 1L, count, cells);
      int from = (int) (sample.size() * before / cells);
      if (slab > 0) {
        bounds.add(sample.get(from));
      }
      slabs.add(
          new ClusterCells(
              sample.subList(from, (int) (sample.size() * end / cells)),
              column + 1,
              firstCell + (int) before,
              (int) (end - before)));
    }
  }

  /**
   * How many cells suit so many rows, given how many bytes they take and how many one task should.
   */
  public static int countFor(long rows, double bytes, long taskBytes, int parallelism) {
    return (int)
        Math.max(
            1,
            Math.max(
                (double) Math.min(parallelism, rows / MIN_ROWS),
                Math.ceil(bytes / (double) taskBytes)));
  }

  /** The number of a row's cell, from 0. */
  public int cellOf(Point row) {
    if (slabs.isEmpty()) {
      return firstCell;
    }
    int found = Collections.binarySearch(bounds, row, order);
    return slabs.get(found >= 0 ? found + 1 : -found - 1).cellOf(row);
  }
}
