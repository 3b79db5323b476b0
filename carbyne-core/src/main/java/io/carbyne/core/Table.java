package io.carbyne.core;

import io.carbyne.core.definition.TableDefinition;
import io.carbyne.core.derived.Upkeep;
import io.carbyne.core.index.LookupCache;
import io.carbyne.core.index.Providers;
import io.carbyne.core.log.Draft;
import io.carbyne.core.log.LogReader;
import io.carbyne.core.log.LogWriter;
import io.carbyne.core.log.Segment;
import io.carbyne.core.log.Snapshot;
import io.carbyne.core.segment.DataFile;
import io.carbyne.core.segment.IndexCache;
import io.carbyne.core.segment.SharedFolderCheck;
import io.carbyne.format.file.BlockletSummary;
import io.carbyne.format.storage.Storage;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** A table's folder: its log, and the files that the log names. */
public final class Table {
  /** The folder of everything but the log. */
  public static final String DATA = "data";

  private final Storage storage;
  private final LogReader log;
  private final LogWriter writer;
  private final IndexCache indexes;
  private final Tables.Shared shared;

  Table(Storage storage, LogReader log, Tables.Shared shared) {
    this.storage = storage;
    this.log = log;
    this.writer = new LogWriter(storage, log);
    this.indexes = shared.segmentIndexes();
    this.shared = shared;
  }

  /** Where the engine runs the table's own work, such as building an index. */
  public Tasks tasks() {
    return shared.tasks();
  }

  public Providers providers() {
    return shared.providers();
  }

  public Helpers helpers() {
    return shared.helpers();
  }

  public LookupCache lookupCache() {
    return shared.lookupCache();
  }

  public Storage storage() {
    return storage;
  }

  /** Its past: older snapshots, and the commits that made them. */
  public LogReader log() {
    return log;
  }

  public boolean exists() {
    return log.exists();
  }

  /** The newest version. */
  public Snapshot snapshot() {
    return log.latest();
  }

  public Snapshot create(TableDefinition definition) {
    return create(definition, draft -> {});
  }

  /** See {@link LogWriter#create}. */
  public Snapshot create(TableDefinition definition, Consumer<Draft> change) {
    return writer.create(definition, change);
  }

  /** See {@link LogWriter#prepareCreation}. */
  public Snapshot prepareCreation(TableDefinition definition) {
    return writer.prepareCreation(definition);
  }

  /**
   * See {@link LogWriter#commit}. Indexes and pre-aggregates follow the change in the same commit.
   */
  public Snapshot commit(String operation, Consumer<Draft> change) {
    return commit(operation, new Upkeep(this), change);
  }

  public Snapshot commit(String operation, Upkeep upkeep, Consumer<Draft> change) {
    Consumer<Draft> checked = change.andThen(new SharedFolderCheck(storage, log)::require);
    return upkeep.around(() -> writer.commit(operation, checked.andThen(upkeep::complete)));
  }

  /** See {@link LogWriter#trimBefore}. */
  public int trimLog(Snapshot start) {
    return writer.trimBefore(start);
  }

  public void drop() {
    writer.drop(DATA);
  }

  /** Undoes a creation, and says so, unless someone has committed to the table since. */
  public boolean dropIfUnused() {
    boolean unused = !exists() || snapshot().version() == 0;
    if (unused) {
      drop();
    }
    return unused;
  }

  /** The segment's files, removed ones too. */
  public List<DataFile> allFiles(Segment segment) {
    return indexes.files(storage, segment);
  }

  /** The segment's files that are part of the table. */
  public List<DataFile> liveFiles(Segment segment) {
    List<DataFile> all = allFiles(segment);
    Set<Integer> removed = segment.state().removedFiles();
    return removed.isEmpty()
        ? all
        : all.stream().filter(file -> !removed.contains(file.number())).toList();
  }

  /** A stored field's chunk in each of a segment's blocklets, by index row. */
  public List<BlockletSummary.Column> chunks(Segment segment, int fieldId) {
    return indexes.chunks(storage, segment, fieldId);
  }
}
