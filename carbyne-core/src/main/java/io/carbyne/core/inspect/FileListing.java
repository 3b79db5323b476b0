package io.carbyne.core.inspect;

import io.carbyne.core.meta.Bucketing;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.BatchReader;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row for each data file. The units are the live segments. */
public final class FileListing implements Listing {

  private record Row(Inventory table, Inventory.LiveFile live) {
    TableDefinition definition() {
      return table.snapshot().definition();
    }

    @Nullable Long bucket() {
      return definition().bucketing() == null
          ? null
          : Long.valueOf(Bucketing.bucketOf(live.file()));
    }

    List<String> coveredBy() {
      return table.dataMaps().stream()
          .filter(dataMap -> table.coveredRows(dataMap, live.segment(), live.file().number()) > 0)
          .map(DataMap::name)
          .toList();
    }
  }

  private static final ListingColumns<Row> COLUMNS =
      new ListingColumns<Row>()
          .text("path", row -> row.live.file().path())
          .text("segment", row -> row.live.segment().id())
          .text("partition", row -> PartitionText.path(row.definition(), row.live.partition()))
          .number("rows", row -> row.live.file().rowCount() - row.live.deletedRows())
          .number("deleted_rows", row -> row.live.deletedRows())
          .number("bytes", row -> row.live.file().length())
          .number("blocklets", row -> row.live.file().blocklets().size())
          .names("sorted_by", row -> row.table.columnNames(row.live.segment().sortedBy()))
          .names("clustered_by", row -> row.table.columnNames(row.live.segment().clusteredBy()))
          .nullableNumber("bucket", Row::bucket)
          .names("covered_by", Row::coveredBy)
          .textsByName(
              "partition_values",
              row -> PartitionText.values(row.definition(), row.live.partition()));

  @Override
  public Schema schema() {
    return COLUMNS.schema();
  }

  @Override
  public Units units(Snapshot snapshot) {
    return new Units(0, snapshot.liveSegments().size());
  }

  @Override
  public BatchReader read(Inventory table, Units units) {
    // Sorted, so that every task numbers the segments alike however it came by the snapshot.
    List<Segment> segments =
        table.snapshot().liveSegments().stream()
            .sorted(Segment.BY_ID)
            .skip(units.from())
            .limit(units.size())
            .toList();
    return COLUMNS.read(table.filesOf(segments), file -> new Row(table, file));
  }
}
