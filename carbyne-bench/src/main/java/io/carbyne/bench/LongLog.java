package io.carbyne.bench;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.log.LogReader;
import io.carbyne.core.log.LogWriter;
import io.carbyne.core.log.TableFolder;
import io.carbyne.core.maintain.Cleaner;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.txn.Load;
import io.carbyne.core.txn.Segments;
import io.carbyne.core.txn.Table;
import io.carbyne.core.write.TaskWriter;
import io.carbyne.format.file.DataFileWriter;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.Vector;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A table with many commits, all of which are kept. Each one replaces the table's segment by
 * another, whose manifest is in a write folder of its own.
 */
record LongLog(Path folder) {
  private static final Schema SCHEMA =
      Schema.of(Field.of(1, "id", Type.BIGINT), Field.of(2, "amount", Type.BIGINT));

  /** The table, for a process that has not seen it before. */
  Table open() {
    return new Tables().at(LocalStorage.at(folder));
  }

  /** Makes the commits that an earlier run has not made, through the log's own writer. */
  void growTo(long commits) {
    Table table = open();
    if (!table.exists()) {
      table.create(TableDefinition.of(SCHEMA));
    }
    replaceRow(table);
    Segment model = table.snapshot().liveSegments().get(0);
    byte[] manifest = table.storage().read(model.manifest().path());
    Storage storage = new UnsyncedFolder(table.storage());
    LogWriter writer = new LogWriter(storage, new LogReader(storage));
    for (long version = table.snapshot().version(); version < commits; version++) {
      String path = TableFolder.newWriteFolder(version) + "/index" + DataFileWriter.SUFFIX;
      storage.createIfAbsent(path, manifest);
      writer.commit(
          "INSERT OVERWRITE",
          draft -> {
            draft.relyOn(draft.base().version());
            draft.base().liveSegments().forEach(old -> draft.put(old.markedForDelete()));
            draft.put(
                new Segment(
                    draft.newSegmentId(),
                    Instant.now(),
                    model.duration(),
                    model.schema(),
                    model.sortedBy(),
                    List.of(),
                    new Segment.Manifest(path, manifest.length, model.manifest().footerChecksum()),
                    model.statistics(),
                    model.state()));
          });
    }
    // A whole interval of real commits leaves the hint as a running writer would.
    IntStream.range(0, 50).forEach(i -> replaceRow(table));
  }

  private static void replaceRow(Table table) {
    new Segments(table).truncate();
    appendRow(table);
  }

  static void appendRow(Table table) {
    List<Vector> columns = Batch.newColumns(SCHEMA);
    columns.forEach(column -> column.appendValue(Value.of(1L)));
    Load load = new Load(table, table.snapshot());
    try (TaskWriter writer = load.plan().newWriter(Tasks.IN_THREAD.scratch().space())) {
      writer.write(new Batch(columns, 1));
      load.commit("INSERT", List.of(writer.finish()));
    }
  }

  /** Runs a clean-up whose retention ends about so many commits after the horizon. */
  static void expire(Table table, int commits) {
    Instant cutoff = table.log().history().commit(table.snapshot().horizon() + commits).time();
    Cleaner.clean(
        table,
        Tasks.IN_THREAD,
        new CleanOptions(false, false, Optional.of(Duration.between(cutoff, Instant.now()))));
  }

  /**
   * The most names in one folder of the table, down to the folders that hold entries and writes.
   */
  long largestFolder() {
    return largestFolder(LocalStorage.at(folder), "", 3);
  }

  private static long largestFolder(Storage storage, String path, int depth) {
    List<String> names = storage.list(path);
    return names.stream()
        .filter(name -> depth > 0 && !name.contains("-") && !name.startsWith("0"))
        .mapToLong(name -> largestFolder(storage, path + name + "/", depth - 1))
        .reduce(names.size(), Math::max);
  }
}
