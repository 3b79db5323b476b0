package io.carbyne.trino;

import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.scan.ColumnOrder;
import io.carbyne.core.scan.TableScan;
import io.carbyne.format.filter.Filter;
import io.trino.spi.connector.SchemaTableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What has been pushed into a scan.
 *
 * @param filters each with its text for EXPLAIN
 * @param order the order whose first rows the limit asks for; none for any rows
 */
record ScanPlan(
    Source source,
    Set<ColumnPath> columns,
    Map<Filter, String> filters,
    List<ColumnOrder> order,
    OptionalLong limit) {
  /** A table at one version. It keeps its scans, so that statistics and splits prune only once. */
  static final class Source {
    private final SchemaTableName name;
    private final TableHandle table;
    private final Snapshot snapshot;
    private final Map<Set<Filter>, TableScan> scans = new ConcurrentHashMap<>();

    Source(SchemaTableName name, TableHandle table, Snapshot snapshot) {
      this.name = name;
      this.table = table;
      this.snapshot = snapshot;
    }

    SchemaTableName name() {
      return name;
    }

    TableHandle table() {
      return table;
    }

    Snapshot snapshot() {
      return snapshot;
    }

    List<ColumnPath> columns() {
      return snapshot.definition().schema().fields().stream()
          .filter(TrinoTypes::canHold)
          .map(field -> new ColumnPath(field, List.of()))
          .toList();
    }
  }

  static ScanPlan of(Source source) {
    return new ScanPlan(
        source, Set.copyOf(source.columns()), Map.of(), List.of(), OptionalLong.empty());
  }

  ScanPlan withColumns(Set<ColumnPath> wanted) {
    return new ScanPlan(source, wanted, filters, order, limit);
  }

  ScanPlan where(Map<Filter, String> more) {
    Map<Filter, String> all = new LinkedHashMap<>(filters);
    more.forEach(all::putIfAbsent);
    return new ScanPlan(source, columns, all, order, limit);
  }

  ScanPlan first(long count, List<ColumnOrder> by) {
    return new ScanPlan(source, columns, filters, by, OptionalLong.of(count));
  }

  /** The rows that pass the filters, whatever the limit. */
  TableScan filtered() {
    return source.scans.computeIfAbsent(
        filters.keySet(),
        tests -> source.table.reader().scan(source.snapshot).where(Filter.and(List.copyOf(tests))));
  }

  /** A limit wins over a join's filter, which Trino applies again in any case. */
  TableScan scan(Filter ofJoins) {
    if (limit.isPresent()) {
      return order.isEmpty()
          ? filtered().limit(limit.getAsLong())
          : filtered().top(order, limit.getAsLong());
    }
    return ofJoins == Filter.Constant.TRUE ? filtered() : filtered().where(ofJoins);
  }

  @Override
  public String toString() {
    return source.name
        + "@"
        + source.snapshot.version()
        + (filters.isEmpty() ? "" : " filters=" + filters.values())
        + (limit.isEmpty() ? "" : (order.isEmpty() ? " limit=" : " top=") + limit.getAsLong());
  }
}
