package io.carbyne.core.advice;

import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.SortScope;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.plan.Advice;
import io.carbyne.core.scan.FileScanTask;
import io.carbyne.format.file.WriteOptions;
import io.carbyne.format.type.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the sort order or the clustering that would let a scan skip the most pages. */
final class OrderAdvisor {
  /** About the size of the files that a rewrite makes. Each is put in order by itself. */
  private static final long FILE_BYTES = 256 << 20;

  private static final int MAX_COLUMNS = 3;

  private final ScanProfile scan;
  private final TableDefinition definition;

  /** The conditions that an order could serve, the most selective first. */
  private final List<Condition> conditions;

  private final long rows;
  private final double pagesPerFile;

  OrderAdvisor(ScanProfile scan) {
    this.scan = scan;
    this.definition = scan.snapshot.definition();
    this.conditions =
        scan.conditions.stream()
            .filter(condition -> condition.columns().size() == 1 && canOrderBy(column(condition)))
            .flatMap(condition -> condition.only(Condition::boundsValues).stream())
            .sorted(Comparator.comparingDouble(scan::selectivity))
            .toList();
    List<DataFile> files = scan.partitions.files().stream().map(FileScanTask::file).toList();
    long filesAfter =
        files.stream().map(DataFile::partition).distinct().count()
            + files.stream().mapToLong(DataFile::length).sum() / FILE_BYTES;
    this.rows = scan.partitionRows;
    this.pagesPerFile =
        Math.max(1, (double) rows / Math.max(1, filesAfter) / WriteOptions.MAX_PAGE_ROWS);
  }

  /** The table's properties list these columns with commas between them. */
  private static boolean canOrderBy(Field column) {
    return !column.type().isNested()
        && !column.name().contains(",")
        && column.name().equals(column.name().strip());
  }

  private static Field column(Condition condition) {
    return condition.columns().get(0);
  }

  /** The columns that the table is sorted or clustered by now. */
  static List<Field> orderOf(TableDefinition table) {
    return table.clusterColumns().isEmpty() ? table.sortColumns() : table.clusterColumns();
  }

  Optional<Advice> advise() {
    List<Field> leading =
        definition.clusterColumns().isEmpty()
            ? definition.sortColumns().stream().limit(1).toList()
            : definition.clusterColumns();
    List<Condition> served =
        conditions.stream().filter(condition -> leading.contains(column(condition))).toList();
    // An order that serves this query was chosen for others too, so it is not traded for a better
    // fit.
    Optional<Advice> best =
        served.isEmpty() || definition.sortScope() == SortScope.NO_SORT
            ? newOrder()
            : rewrite(served);
    return best.filter(advice -> advice.gain() >= Advisor.MIN_GAIN);
  }

  private Optional<Advice> rewrite(List<Condition> served) {
    List<Integer> ids = orderOf(definition).stream().map(Field::id).toList();
    boolean clustered = !definition.clusterColumns().isEmpty();
    long unordered =
        scan.partitions.files().stream()
            .map(FileScanTask::segment)
            .filter(segment -> segment.status() != Segment.Status.STREAMING)
            .filter(
                segment ->
                    clustered
                        ? !Set.copyOf(segment.clusteredBy()).equals(Set.copyOf(ids))
                        : Collections.indexOfSubList(segment.sortedBy(), ids) != 0)
            .count();
    return unordered == 0
        ? Optional.empty()
        : Optional.of(
            advice(
                new Advice.Rewrite(),
                clustered ? shareIfClustered(served, ids.size()) : shareIfSorted(served),
                "The table's order by %s suits the query, but %s of the files were not written in that order."
                    .formatted(Condition.names(orderOf(definition)), unordered)));
  }

  private Optional<Advice> newOrder() {
    if (conditions.isEmpty()) {
      return Optional.empty();
    }
    List<Condition> best = sortKey();
    double share = shareIfSorted(best);
    boolean clustered = false;
    for (int count = 2; count <= Math.min(MAX_COLUMNS, conditions.size()); count++) {
      List<Condition> some = conditions.subList(0, count);
      if (shareIfClustered(some, count) < share) {
        best = some;
        share = shareIfClustered(some, count);
        clustered = true;
      }
    }
    List<Field> columns = best.stream().map(OrderAdvisor::column).toList();
    String reason =
        "The rows that pass the filter on %s are spread over many pages, and %s would bring them together. That rewrites the table once."
            .formatted(Condition.names(columns), clustered ? "clustering" : "sorting");
    if (!orderOf(definition).isEmpty()) {
      reason +=
          " Queries that rely on its order by %s would read more."
              .formatted(Condition.names(orderOf(definition)));
    }
    return Optional.of(advice(new Advice.NewOrder(columns, clustered), share, reason));
  }

  /**
   * A later sort column helps only among rows that are equal in the earlier ones, so columns with
   * one wanted value lead.
   */
  private List<Condition> sortKey() {
    Stream<Condition> single =
        conditions.stream().filter(condition -> condition.valueCount() == 1).limit(MAX_COLUMNS - 1);
    Stream<Condition> last =
        conditions.stream().filter(condition -> condition.valueCount() != 1).limit(1);
    List<Condition> key = new ArrayList<>();
    double share = 1;
    for (Condition condition : Stream.concat(single, last).toList()) {
      // No column can help once less than a page is left.
      if (key.isEmpty() || share * pagesPerFile > 1) {
        key.add(condition);
        share *= scan.selectivity(condition);
      }
    }
    return key;
  }

  /**
   * Each run of wanted rows also brings the rest of the pages at its two ends, which is one page on
   * average.
   */
  private double shareIfSorted(List<Condition> key) {
    double wanted = key.stream().mapToDouble(scan::selectivity).reduce(1, (a, b) -> a * b);
    return wanted + runs(key.get(key.size() - 1)) / pagesPerFile;
  }

  /**
   * A page is a cell of a grid, and each condition reads one more slice of that grid than it needs.
   */
  private double shareIfClustered(List<Condition> some, int dimensions) {
    double slices = Math.pow(pagesPerFile, 1.0 / dimensions);
    return some.stream()
        .mapToDouble(
            condition -> Math.min(1, scan.selectivity(condition) + runs(condition) / slices))
        .reduce(1, (a, b) -> a * b);
  }

  private static int runs(Condition condition) {
    return Math.max(1, condition.valueCount());
  }

  private Advice advice(Advice.Change change, double share, String reason) {
    // No rewrite touches the segment that a stream is still adding to.
    long open =
        scan.partitions.files().stream()
            .filter(file -> file.segment().status() == Segment.Status.STREAMING)
            .mapToLong(file -> file.file().rowCount())
            .sum();
    return ScanProfile.advice(
        change, scan.rowsRead, Math.max(scan.matchingRows, share * (rows - open) + open), reason);
  }
}
