package io.carbyne.core.inspect;

import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.Partition;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.BatchReader;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * A row for each partition that has files, in the order of their values. A table with no partitions
 * has one.
 */
public final class PartitionListing implements Listing {

  private static final class Totals {
    final Inventory table;
    final Partition partition;
    final Map<String, Long> coveredRows = new HashMap<>();
    long storedRows;
    long deletedRows;
    long bytes;
    long files;
    long segments;
    private String lastSegment = "";

    Totals(Inventory table, Partition partition) {
      this.table = table;
      this.partition = partition;
    }

    /** The files of a segment must come together. */
    void add(Inventory.LiveFile live) {
      storedRows += live.file().rowCount();
      deletedRows += live.deletedRows();
      bytes += live.file().length();
      files++;
      segments += live.segment().id().equals(lastSegment) ? 0 : 1;
      lastSegment = live.segment().id();
      for (DataMap dataMap : table.dataMaps()) {
        coveredRows.merge(
            dataMap.id(),
            table.coveredRows(dataMap, live.segment(), live.file().number()),
            Long::sum);
      }
    }

    TableDefinition definition() {
      return table.snapshot().definition();
    }

    Map<String, Double> coverage() {
      return table.shares(dataMap -> coveredRows.getOrDefault(dataMap.id(), 0L), storedRows);
    }
  }

  private static final ListingColumns<Totals> COLUMNS =
      new ListingColumns<Totals>()
          .text("partition", row -> PartitionText.path(row.definition(), row.partition))
          .number("rows", row -> row.storedRows - row.deletedRows)
          .number("deleted_rows", row -> row.deletedRows)
          .number("bytes", row -> row.bytes)
          .number("files", row -> row.files)
          .number("segments", row -> row.segments)
          .sharesByName("coverage", Totals::coverage)
          .textsByName(
              "partition_values", row -> PartitionText.values(row.definition(), row.partition));

  @Override
  public Schema schema() {
    return COLUMNS.schema();
  }

  @Override
  public BatchReader read(Inventory table, Units units) {
    Map<Partition, Totals> totals = new TreeMap<>();
    table
        .filesOf(table.snapshot().liveSegments())
        .forEachRemaining(
            file ->
                totals
                    .computeIfAbsent(file.partition(), partition -> new Totals(table, partition))
                    .add(file));
    return COLUMNS.read(totals.values().iterator(), Function.identity());
  }
}
