package io.carbyne.bench;

import io.carbyne.cli.console.ByteSize;
import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.Folder;
import io.carbyne.core.catalog.Tables;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.maintain.Cleaner;
import io.carbyne.core.maintain.Maintainer;
import io.carbyne.core.manifest.ManifestPart;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.Lease;
import io.carbyne.core.meta.StreamMark;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.scan.TableScan;
import io.carbyne.core.stream.MicroBatch;
import io.carbyne.core.txn.Table;
import io.carbyne.core.txn.Transaction;
import io.carbyne.core.write.TaskWriter;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.Vector;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;

/**
 * Measures how a long stream affects its table, in the core with no engine. Each step ends with a
 * clean-up that keeps only that step's versions, as a daily clean-up would keep a week's.
 */
record StreamCurve(Console console, Path folder) {
  private static final int STEPS = 10;
  private static final Schema COLUMNS =
      Schema.of(Field.of(1, "id", Type.BIGINT), Field.of(2, "cell", Type.BIGINT));

  void print(int batches, int rowsEach) throws IOException {
    Table table = new Tables().at(LocalStorage.at(folder));
    table.create(TableDefinition.of(COLUMNS).withProperty("SORT_COLUMNS", "cell"));
    Maintainer maintainer = new Maintainer(table, Tasks.IN_THREAD, Map.of());
    console.print(
        "%8s%12s%10s%10s%10s%10s%12s"
            .formatted(
                "Batches",
                "Live files",
                "Segments",
                "Log",
                "Write ms",
                "Commit ms",
                "Planning ms"));
    int perStep = Math.max(1, batches / STEPS);
    for (int done = 0; done < batches; ) {
      Instant stepStart = Instant.now();
      long[] nanos = new long[3];
      long maxFiles = 0;
      for (int i = 0; i < perStep; i++, done++) {
        send(table, done, rowsEach, nanos);
        long start = System.nanoTime();
        TableScan scan =
            table
                .reader()
                .scan(table.snapshot())
                .where(new Filter.Compare(2, Operator.LESS, Value.of(500)));
        maxFiles =
            Math.max(maxFiles, scan.splits(COLUMNS, 2).isEmpty() ? 0 : scan.pruning().files());
        nanos[2] += System.nanoTime() - start;
        maintainer.afterMicroBatch();
      }
      Cleaner.clean(
          table,
          Tasks.IN_THREAD,
          new CleanOptions(false, false, Optional.of(Duration.between(stepStart, Instant.now()))));
      console.print(
          String.format(
              Locale.ROOT,
              "%8d%12d%10d%10s%10.2f%10.2f%12.2f",
              done,
              maxFiles,
              table.snapshot().liveSegments().size(),
              new ByteSize(new Folder(folder.resolve("_log")).sizeInBytes()),
              nanos[0] / 1e6 / perStep,
              nanos[1] / 1e6 / perStep,
              nanos[2] / 1e6 / perStep));
    }
  }

  private static void send(Table table, long epoch, int rows, long[] nanos) {
    List<Vector> columns = Batch.newColumns(COLUMNS);
    SplittableRandom random = new SplittableRandom(epoch);
    for (int row = 0; row < rows; row++) {
      columns.get(0).appendValue(Value.of(epoch * rows + row));
      columns.get(1).appendValue(Value.of(random.nextInt(2000)));
    }
    long start = System.nanoTime();
    MicroBatch batch =
        new MicroBatch(
            new Transaction(table, table.snapshot()),
            Lease.UNNAMED,
            new StreamMark.Epoch("curve", epoch, 0),
            Map.of());
    try (TaskWriter writer = batch.plan().newWriter(Tasks.IN_THREAD.scratch().space())) {
      writer.write(new Batch(columns, rows));
      ManifestPart part = writer.finish();
      long written = System.nanoTime();
      batch.commit(List.of(part));
      nanos[0] += written - start;
      nanos[1] += System.nanoTime() - written;
    }
  }
}
