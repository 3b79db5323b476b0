package io.carbyne.core.connect;

import io.carbyne.core.expr.Aggregation;
import io.carbyne.core.index.IndexDefinitions;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.DataMapCoverage;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.core.preaggregate.PreAggregate;
import io.carbyne.core.txn.DataMaps;
import io.carbyne.core.txn.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Creates, rebuilds and drops a table's indexes and pre-aggregates. Each change is one commit. */
public final class TableDataMaps {
  /** The property that names an index's columns, where the statement has no list of them. */
  public static final String INDEX_COLUMNS = IndexDefinitions.COLUMNS;

  private final Table table;
  private final DataMaps dataMaps;

  TableDataMaps(Table table) {
    this.table = table;
    this.dataMaps = new DataMaps(table);
  }

  /**
   * Checks what a user wrote, and makes the definition of an index from it, for {@link #create}.
   *
   * @param columns empty if the properties name them
   */
  public DataMap defineIndex(
      Snapshot seen,
      String name,
      String kind,
      List<String> columns,
      Map<String, String> properties,
      boolean deferred) {
    return table.reader().indexes().define(seen, name, kind, columns, properties, deferred);
  }

  /**
   * Makes the definition of a pre-aggregate, for {@link #create}. It is empty if the scan has a
   * condition that cannot be stored, such as a text search.
   *
   * @param aggregation over the scan's field ids
   * @param query the text that SHOW prints
   */
  public Optional<DataMap> definePreAggregate(
      ScanNode scan,
      Aggregation aggregation,
      String name,
      String kind,
      Map<String, String> properties,
      boolean deferred,
      String query) {
    return PreAggregate.over(scan.rows().filter(), aggregation, scan.schema())
        .map(stored -> stored.toDataMap(name, kind, properties, deferred, query));
  }

  /**
   * Adds an index or a pre-aggregate and, unless it is deferred, builds it.
   *
   * @param seen the snapshot whose columns the definition names
   */
  public void create(Snapshot seen, DataMap dataMap, boolean ifNotExists) {
    dataMaps.create(seen, dataMap, ifNotExists);
  }

  /**
   * Builds derived files for every data file that lacks one, and replaces damaged or outdated
   * derived files.
   */
  public void rebuild(String name) {
    dataMaps.rebuild(name);
  }

  public void drop(String name, boolean ifExists) {
    dataMaps.drop(name, ifExists);
  }

  public DataMapCoverage coverage(Snapshot snapshot, DataMap dataMap) {
    return dataMaps.coverage(snapshot, dataMap);
  }
}
