package io.carbyne.bench;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.log.LogWriter;
import io.carbyne.core.manifest.ManifestPart;
import io.carbyne.core.meta.Partition;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.txn.Load;
import io.carbyne.core.txn.NewSegment;
import io.carbyne.core.txn.Table;
import io.carbyne.core.txn.Transaction;
import io.carbyne.core.write.TaskWriter;
import io.carbyne.core.write.WritePlan;
import io.carbyne.format.file.BlockletSummary;
import io.carbyne.format.file.DataFileSummary;
import io.carbyne.format.file.DataFileWriter;
import io.carbyne.format.filter.Statistics;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.Vector;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * The log and the manifests of a table that was loaded every five minutes. It has no data files.
 */
record LongHistory(Table table) {
  static final int FILES_PER_SEGMENT = 40;
  static final long SEGMENT_MICROS = 300_000_000;

  private static final int SEGMENTS_PER_COMMIT = 1000;
  private static final int FILE_ROWS = 10_000_000;
  private static final long FILE_BYTES = 256 << 20;
  private static final int COLUMNS = 20;

  private static final Schema SCHEMA =
      new Schema(
          IntStream.rangeClosed(1, COLUMNS)
              .mapToObj(
                  id ->
                      id == 1
                          ? Field.of(id, "ts", Type.TIMESTAMP)
                          : Field.of(id, "c" + id, id % 4 == 0 ? Type.STRING : Type.BIGINT))
              .toList());

  /** Adds the segments that an earlier run has not already added. */
  void growTo(int segments) {
    TableDefinition definition =
        (table.exists() ? table.snapshot() : table.create(TableDefinition.of(SCHEMA))).definition();
    for (int next = (int) table.snapshot().nextSegmentId();
        next < segments;
        next += SEGMENTS_PER_COMMIT) {
      String folder = new Transaction(table, table.snapshot()).folder();
      List<NewSegment> added =
          IntStream.range(next, Math.min(segments, next + SEGMENTS_PER_COMMIT))
              .parallel()
              .mapToObj(
                  number ->
                      segment(
                          number,
                          new WritePlan(table.storage(), folder + "/" + number, definition, false)))
              .toList();
      // The table would refuse these segments, whose data files do not exist.
      new LogWriter(table.storage(), table.log())
          .commit(
              "LOAD DATA",
              draft -> added.forEach(segment -> draft.put(segment.named(draft.newSegmentId(), 0))));
    }
  }

  private static NewSegment segment(int number, WritePlan plan) {
    ManifestPart.Builder files = new ManifestPart.Builder(plan.definition());
    SplittableRandom random = new SplittableRandom(number);
    long fileMicros = SEGMENT_MICROS / FILES_PER_SEGMENT;
    for (int file = 0; file < FILES_PER_SEGMENT; file++) {
      long start = number * SEGMENT_MICROS + file * fileMicros;
      Map<Integer, BlockletSummary.Column> chunks = new HashMap<>();
      for (Field field : SCHEMA.fields()) {
        long low = field.id() == 1 ? start : 1_000_000 + random.nextInt(1000);
        long high = field.id() == 1 ? start + fileMicros - 1 : 9_000_000 + random.nextInt(1000);
        Statistics statistics =
            new Statistics(
                FILE_ROWS, 0, 8L * FILE_ROWS, bound(field, low), true, bound(field, high), true);
        chunks.put(field.id(), new BlockletSummary.Column(statistics, FILE_BYTES / COLUMNS));
      }
      files.add(
          plan.folder() + "/" + file + DataFileWriter.SUFFIX,
          new Partition(List.of()),
          new DataFileSummary(
              FILE_BYTES, random.nextInt(), List.of(new BlockletSummary(0, FILE_ROWS, chunks))));
    }
    return NewSegment.write(plan, List.of(files.build()), Instant.now());
  }

  private static Value bound(Field field, long number) {
    return field.type().equals(Type.STRING) ? Value.of(Long.toString(number)) : Value.of(number);
  }

  /** Loads one real row, of a time before all the others. */
  void appendRow() {
    List<Vector> columns = Batch.newColumns(SCHEMA);
    IntStream.range(0, COLUMNS)
        .forEach(i -> columns.get(i).appendValue(bound(SCHEMA.fields().get(i), -1)));
    Load load = new Load(table, table.snapshot());
    try (TaskWriter writer = load.plan().newWriter(Tasks.IN_THREAD.scratch().space())) {
      writer.write(new Batch(columns, 1));
      load.commit("INSERT", List.of(writer.finish()));
    }
  }
}
