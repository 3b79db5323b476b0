package io.carbyne.core.join;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.index.IndexSearch;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.scan.ScanEstimates;
import io.carbyne.core.scan.TableScan;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Statistics;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Value;
import io.carbyne.format.vector.BatchReader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** One table's rows in a query, which the join keys of other tables narrow step by step. */
public final class JoinInput {
  /** Keys that leave more of the rows are not worth testing. */
  private static final double MAX_SELECTIVITY = 0.7;

  /** Fewer rows are joined in less time than a sample of them takes. */
  private static final long MIN_ROWS = 1000;

  private final Snapshot snapshot;
  private final long tableRows;
  private final List<Field> narrowedColumns = new ArrayList<>();
  private TableScan scan;
  private double likelyRows = -1;
  private double work = -1;

  public JoinInput(Snapshot snapshot, TableScan scan) {
    this.snapshot = snapshot;
    this.tableRows = snapshot.liveSegments().stream().mapToLong(Segment::rowCount).sum();
    this.scan = scan;
  }

  /** Whether keys in the column may rule out whole files, and not only rows. */
  public static boolean skipsFilesBy(Snapshot snapshot, Field column) {
    TableDefinition definition = snapshot.definition();
    return definition.sortColumns().stream().anyMatch(key -> key.id() == column.id())
        || definition.clusterColumns().stream().anyMatch(key -> key.id() == column.id())
        || (definition.bucketing() != null
            && definition.bucketing().columnIds().contains(column.id()))
        || definition.partitioning().stream().anyMatch(level -> level.column().id() == column.id())
        || IndexSearch.isIndexed(snapshot, column.id());
  }

  public List<Field> narrowedColumns() {
    return List.copyOf(narrowedColumns);
  }

  /** The rows that the keys have left so far. */
  public TableScan scan() {
    return scan;
  }

  double likelyRows() {
    likelyRows = likelyRows < 0 ? new ScanEstimates(scan).likelyRows() : likelyRows;
    return likelyRows;
  }

  /** The cost of finding this input's rows, measured in values read. */
  double work() {
    work = work < 0 ? new ScanEstimates(scan).workToFilter() : work;
    return work;
  }

  long tableRows() {
    return tableRows;
  }

  /** Whether so many rows are clearly fewer than the table has. */
  public boolean isFiltered(double rows) {
    return rows <= MAX_SELECTIVITY * tableRows;
  }

  /** Whether this input's filter keeps most of the table. */
  boolean isBarelyFiltered() {
    return !isFiltered(likelyRows());
  }

  /** Whether so many keys could be about all the values that a column has. */
  boolean mayBeFilledBy(Field column, double keys) {
    Statistics bounds = new ScanEstimates(scan).statistics(column.id());
    return bounds.min() instanceof Value.Integral min
        && bounds.max() instanceof Value.Integral max
        && keys > MAX_SELECTIVITY * ((double) max.value() - min.value());
  }

  int maxKeysToList(Field column) {
    return CollectedKeys.maxListed(snapshot, column);
  }

  /**
   * Applies the filter if a sample shows that it removes enough rows, and returns whether it was
   * applied.
   */
  boolean offer(Field column, Filter filter) {
    TableScan narrowed = scan.where(filter);
    double left = new ScanEstimates(narrowed).likelyRows();
    if (left > MAX_SELECTIVITY * likelyRows()) {
      return false;
    }
    narrowedColumns.add(column);
    scan = narrowed;
    likelyRows = left;
    work = -1;
    return true;
  }

  /**
   * Keeps the rows that have one of some keys, if that removes enough of them.
   *
   * @param keys opens a reader whose only column has about so many keys
   * @return whether the rows were narrowed
   */
  public boolean offer(Field column, long count, Supplier<BatchReader> keys, Tasks tasks) {
    if (scan.maxRows() < MIN_ROWS || mayBeFilledBy(column, (double) count)) {
      return false;
    }
    CollectedKeys found = CollectedKeys.of(keys.get(), maxKeysToList(column));
    return offer(column, found.toFilter(column.id(), tasks));
  }
}
