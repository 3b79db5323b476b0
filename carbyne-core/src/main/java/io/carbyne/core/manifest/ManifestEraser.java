package io.carbyne.core.manifest;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.SegmentStatistics;
import io.carbyne.format.file.BlockletSummary;
import io.carbyne.format.file.DataFileReader;
import io.carbyne.format.file.DataFileSummary;
import io.carbyne.format.file.DataFileWriter;
import io.carbyne.format.file.StatisticsCodec;
import io.carbyne.format.file.WriteOptions;
import io.carbyne.format.filter.Statistics;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import io.carbyne.format.vector.Vector;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Erases what a segment's manifest and statistics still say of the values in its removed files.
 * Every file keeps its number.
 */
public record ManifestEraser(TableFiles files) {
  /** Whether the segment's statistics count rows of files that have left it. */
  public static boolean hasTraces(Segment segment, Schema stored) {
    return !segment.state().removedFiles().isEmpty()
        && requireNonNull(segment.statistics().get(stored.fields().get(0).id())).valueCount()
            != segment.live().rows();
  }

  /**
   * Writes a new manifest at a path, and returns the segment with that manifest and with the
   * statistics of its remaining files.
   */
  public Segment erase(Segment segment, Schema stored, String path) {
    BitSet kept = new BitSet();
    files
        .liveFiles(segment)
        .forEach(file -> file.blocklets().forEach(blocklet -> kept.set(blocklet.manifestRow())));
    Map<Integer, Statistics> statistics = new HashMap<>();
    for (Field field : stored.allFields()) {
      List<BlockletSummary.Column> chunks = files.chunks(segment, field.id());
      statistics.put(
          field.id(),
          kept.stream()
              .mapToObj(row -> chunks.get(row).statistics())
              .reduce(Statistics.EMPTY, Statistics::merge));
    }
    return new Segment(
        segment.id(),
        segment.start(),
        segment.duration(),
        segment.schema(),
        segment.sortedBy(),
        segment.clusteredBy(),
        copy(segment.manifest(), kept, path),
        SegmentStatistics.of(statistics),
        segment.state());
  }

  private Segment.Manifest copy(Segment.Manifest old, BitSet kept, String path) {
    Storage storage = files.storage();
    try (DataFileReader reader =
            DataFileReader.open(storage.open(old.path(), old.length()), old.footerChecksum());
        DataFileWriter writer =
            new DataFileWriter(
                storage.create(path),
                storage.location() + "/" + path,
                reader.schema(),
                WriteOptions.DEFAULTS)) {
      Schema schema = reader.schema();
      BatchReader batches = reader.scan(schema);
      int firstRow = 0;
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        List<Vector> columns = Batch.newColumns(schema);
        for (int column = 0; column < columns.size(); column++) {
          Field field = schema.fields().get(column);
          for (int row = 0; row < batch.rowCount(); row++) {
            boolean stays = kept.get(firstRow + row) || ManifestColumns.PLACE.contains(field);
            columns.get(column).appendValue(stays ? batch.column(column).value(row) : blank(field));
          }
        }
        writer.write(new Batch(columns, batch.rowCount()));
        firstRow += batch.rowCount();
      }
      DataFileSummary summary = writer.finish();
      return new Segment.Manifest(path, summary.length(), summary.footerChecksum());
    }
  }

  private static @Nullable Value blank(Field column) {
    if (ManifestColumns.isPartition(column)) {
      return null;
    }
    return column.type().equals(Type.BINARY)
        ? Value.of(StatisticsCodec.encode(Statistics.EMPTY).toByteArray())
        : Value.of(0);
  }
}
