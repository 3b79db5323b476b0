package io.carbyne.core.inspect;

import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.Segment;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.BatchReader;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A row for each segment that is live or waits for clean-up, in the order of their ids. */
public final class SegmentListing implements Listing {

  private record Row(Inventory table, Segment segment) {
    @Nullable String mergedTo() {
      return segment.state().mergedTo().isEmpty() ? null : segment.state().mergedTo();
    }

    Map<String, Double> coverage() {
      return segment.isLive() ? table.shares(this::coveredRows, segment.live().rows()) : Map.of();
    }

    private long coveredRows(DataMap dataMap) {
      return IntStream.range(0, segment.fileCount())
          .mapToLong(file -> table.coveredRows(dataMap, segment, file))
          .sum();
    }
  }

  private static final ListingColumns<Row> COLUMNS =
      new ListingColumns<Row>()
          .text("id", row -> row.segment.id())
          .text("status", row -> row.segment.status().label())
          .flag("live", row -> row.segment.isLive())
          .number("rows", row -> row.segment.rowCount())
          .number("deleted_rows", row -> row.segment.live().rows() - row.segment.rowCount())
          .number("bytes", row -> row.segment.live().bytes())
          .number("files", row -> row.segment.live().files())
          .time("started_at", row -> row.segment.start())
          .number("duration_ms", row -> row.segment.duration().toMillis())
          .text("merged_to", Row::mergedTo)
          .names("sorted_by", row -> row.table.columnNames(row.segment.sortedBy()))
          .names("clustered_by", row -> row.table.columnNames(row.segment.clusteredBy()))
          .sharesByName("coverage", Row::coverage);

  @Override
  public Schema schema() {
    return COLUMNS.schema();
  }

  @Override
  public BatchReader read(Inventory table, Units units) {
    return COLUMNS.read(
        table.snapshot().segments().values().stream()
            .filter(segment -> !segment.isCleaned())
            .sorted(Segment.BY_ID)
            .iterator(),
        segment -> new Row(table, segment));
  }
}
