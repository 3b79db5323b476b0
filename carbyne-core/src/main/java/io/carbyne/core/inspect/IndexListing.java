package io.carbyne.core.inspect;

import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.DataMapCoverage;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.BatchReader;
import java.util.TreeMap;

/** A row for each index and pre-aggregate, in the order of their names. */
public final class IndexListing implements Listing {
  private record Row(Inventory table, DataMap dataMap, DataMapCoverage covered) {}

  private static final ListingColumns<Row> COLUMNS =
      new ListingColumns<Row>()
          .text("name", row -> row.dataMap.name())
          .text("kind", row -> row.dataMap.kind())
          .names("columns", row -> row.table.columnNames(row.dataMap.columnIds()))
          .share("coverage", row -> row.table.coveredShare(row.dataMap))
          .number("covered_files", row -> row.covered.dataFiles())
          .number("covered_rows", row -> row.covered.rows())
          .number("bytes", row -> row.covered.bytes())
          .number("parts", row -> row.covered.derivedFiles())
          .flag("deferred", row -> row.dataMap.deferred())
          .textsByName("properties", row -> new TreeMap<>(row.dataMap.properties()))
          .text("query", row -> row.dataMap.isIndex() ? null : row.dataMap.query());

  @Override
  public Schema schema() {
    return COLUMNS.schema();
  }

  @Override
  public BatchReader read(Inventory table, Units units) {
    return COLUMNS.read(
        table.dataMaps().iterator(), dataMap -> new Row(table, dataMap, table.totals(dataMap)));
  }
}
