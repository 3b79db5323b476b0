package io.carbyne.core.advice;

import io.carbyne.core.aggregate.GroupEstimate;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.inspect.Inventory;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.PartitionField;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.plan.Advice;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.core.scan.ScanSample;
import io.carbyne.core.scan.TableReader;
import io.carbyne.core.scan.TableScan;
import io.carbyne.core.txn.DataMaps;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.type.Field;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What one scan reads now, and how many rows its conditions keep, as measured on samples of the
 * table.
 */
final class ScanProfile {
  final Snapshot snapshot;
  final List<Condition> conditions;

  /** The partitions that the scan reads, whole. No advice can change those. */
  final TableScan partitions;

  final long partitionRows;
  final long rowsRead;

  /** The rows that pass the whole filter, which the scan must read whatever is done. */
  final double matchingRows;

  private final TableReader table;
  private final Map<Filter, Double> matches = new HashMap<>();

  ScanProfile(ScanNode scan) {
    this.table = scan.target().table();
    this.snapshot = scan.target().snapshot();
    List<Condition> all = Condition.allOf(scan.requestedRows(), snapshot.definition().schema());
    List<PartitionField> levels = snapshot.definition().partitioning();
    List<Field> sources = levels.stream().map(PartitionField::column).toList();
    List<Field> constants =
        levels.stream().filter(PartitionField::isIdentity).map(PartitionField::column).toList();
    this.conditions =
        all.stream().filter(condition -> !constants.containsAll(condition.columns())).toList();
    this.partitions =
        table
            .scan(snapshot)
            .where(
                both(
                    all.stream()
                        .filter(condition -> sources.containsAll(condition.columns()))
                        .toList()));
    this.partitionRows =
        partitions.files().stream().mapToLong(file -> file.file().rowCount()).sum();
    this.rowsRead = new ScanSample(scan.rows()).rowsRead();
    this.matchingRows = new ScanSample(scan.rows()).matchingRows(() -> 1);
  }

  private static Filter both(List<Condition> conditions) {
    return Filter.and(conditions.stream().map(Condition::filter).toList());
  }

  /** The share of the rows in the scan's partitions that pass a condition. */
  double selectivity(Condition condition) {
    return rowsPassing(List.of(condition)) / Math.max(1, partitionRows);
  }

  /**
   * How many of the rows that are read now would be left if some conditions cost nothing to test.
   */
  double rowsLeftBy(List<Condition> some) {
    // Statistics may already skip by these conditions, and that must not count as a gain.
    long readForThese = new ScanSample(partitions.where(both(some))).rowsRead();
    return Math.max(
        matchingRows, rowsRead * Math.min(1, rowsPassing(some) / Math.max(1, readForThese)));
  }

  private double rowsPassing(List<Condition> some) {
    return matches.computeIfAbsent(
        both(some),
        filter ->
            new ScanSample(partitions.where(filter))
                .matchingRows(
                    () ->
                        some.stream().mapToDouble(this::rowsIfValuesAreEven).min().orElseThrow()));
  }

  private double rowsIfValuesAreEven(Condition condition) {
    Field column = condition.columns().get(0);
    return condition.valueCount() == 0 || column.type().isNested()
        ? (double) partitionRows
        : (double) partitionRows
            * condition.valueCount()
            / groups(List.of(Expr.Column.of(column)), partitionRows);
  }

  /** About how many groups some keys make among so many rows. */
  long groups(List<Expr> keys, long rows) {
    return Math.max(1, new GroupEstimate(table, snapshot, keys).among(rows).groups());
  }

  /**
   * Advises a refresh of an index or a pre-aggregate that suits the scan, unless it covers every
   * row.
   */
  Optional<Advice> refresh(DataMap dataMap, long rowsNow, double rowsAfter) {
    double covered = new Inventory(table, snapshot).coveredShare(dataMap);
    return covered < 1
        ? Optional.of(
            advice(
                new Advice.Refresh(dataMap),
                rowsNow,
                rowsAfter,
                "The %s suits the query, but covers only %s of the rows."
                    .formatted(dataMap, percent(covered))))
        : Optional.empty();
  }

  boolean hasRoomForDataMap() {
    return snapshot.derived().dataMaps().size() < DataMaps.MAX_PER_TABLE;
  }

  static Advice advice(Advice.Change change, long rowsNow, double rowsAfter, String reason) {
    return new Advice(change, rowsNow, (long) Math.ceil(rowsAfter), reason);
  }

  /** A share to two digits, as in {@code 0.031%}. */
  static String percent(double share) {
    return BigDecimal.valueOf(100 * share)
            .round(new MathContext(2, RoundingMode.DOWN))
            .stripTrailingZeros()
            .toPlainString()
        + "%";
  }
}
