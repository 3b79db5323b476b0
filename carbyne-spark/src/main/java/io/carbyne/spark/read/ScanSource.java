package io.carbyne.spark.read;

import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.join.JoinInput;
import io.carbyne.core.join.JoinInput.Narrowing;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.scan.ChangeFeed;
import io.carbyne.core.scan.TableScan;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a query reads from.
 *
 * @param segments the ids of those that the session chose, or null for all
 * @param changes if given, what is read in place of the snapshot's rows
 * @param narrowings what the query's joins rule out
 */
public record ScanSource(
    String name,
    TableHandle table,
    Snapshot snapshot,
    @Nullable List<String> segments,
    @Nullable ChangeFeed changes,
    List<Narrowing> narrowings) {
  public ScanSource(
      String name, TableHandle table, Snapshot snapshot, @Nullable List<String> segments) {
    this(name, table, snapshot, segments, null, List.of());
  }

  public ScanSource narrowed(List<Narrowing> more) {
    List<Narrowing> all = Stream.concat(narrowings.stream(), more.stream()).toList();
    return new ScanSource(name, table, snapshot, segments, changes, all);
  }

  static TableScan narrow(TableScan scan, List<Narrowing> narrowings) {
    return narrowings.isEmpty() ? scan : scan.where(filterOf(narrowings));
  }

  Filter narrowing() {
    return filterOf(narrowings);
  }

  private static Filter filterOf(List<Narrowing> narrowings) {
    return Filter.and(narrowings.stream().map(Narrowing::filter).toList());
  }

  /** Once a join's keys have narrowed a column, Spark's own pay only where they may skip files. */
  boolean gainsFromMoreKeys(Field column) {
    return narrowings.stream().noneMatch(by -> by.column().id() == column.id())
        || JoinInput.skipsFilesBy(snapshot, column);
  }

  /** For EXPLAIN. */
  String describeNarrowings() {
    return narrowings.isEmpty()
        ? ""
        : ", join keys on " + narrowings.stream().map(by -> by.column().name()).distinct().toList();
  }

  public Schema schema() {
    return changes != null ? changes.schema() : snapshot.definition().schema();
  }

  public TableScan scan() {
    return narrow(wholeScan(), narrowings);
  }

  private TableScan wholeScan() {
    if (changes != null) {
      return changes.scan();
    }
    return segments == null
        ? table.reader().scan(snapshot)
        : table.reader().scan(snapshot, snapshot.liveSegments(segments));
  }

  /** Equal sources hold the same rows, so Spark may reuse what it computed from either. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ScanSource that
        && table.storage().equals(that.table.storage())
        && snapshot.equals(that.snapshot)
        && Objects.equals(segments, that.segments)
        && Objects.equals(changes, that.changes)
        && narrowings.equals(that.narrowings);
  }

  @Override
  public int hashCode() {
    return snapshot.hashCode();
  }
}
