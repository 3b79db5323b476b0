package io.carbyne.core.txn;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.datamap.DataMapKind;
import io.carbyne.core.derived.DerivedDataMaintainer;
import io.carbyne.core.log.Draft;
import io.carbyne.core.log.LogReader;
import io.carbyne.core.log.LogWriter;
import io.carbyne.core.manifest.SharedFolderCheck;
import io.carbyne.core.meta.Commit;
import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.scan.TableReader;
import io.carbyne.format.storage.Storage;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The write side of one table. Its {@link #reader} does the reading. */
public final class Table {
  private final TableReader reader;
  private final Storage storage;
  private final LogReader log;
  private final LogWriter writer;
  private final Tasks tasks;
  private final @Nullable String statement;

  /** The tasks build the indexes and pre-aggregates of each commit. */
  public Table(TableReader reader, Tasks tasks) {
    this(reader, tasks, null);
  }

  private Table(TableReader reader, Tasks tasks, @Nullable String statement) {
    this.statement = statement;
    this.reader = reader;
    this.storage = reader.storage();
    this.log = reader.log();
    this.writer = new LogWriter(storage, log);
    this.tasks = tasks;
  }

  /**
   * The same table, whose commits the history shows as a statement or, given null, as their
   * operations.
   */
  public Table recordedAs(@Nullable String statement) {
    return new Table(reader, tasks, statement);
  }

  /** See {@link #recordedAs}. */
  public Optional<String> statement() {
    return Optional.ofNullable(statement);
  }

  private Consumer<Draft> recorded(String operation, Consumer<Draft> change) {
    return draft -> {
      statement()
          .filter(name -> !name.equals(operation))
          .ifPresent(name -> draft.note(Commit.STATEMENT, name));
      change.accept(draft);
    };
  }

  public TableReader reader() {
    return reader;
  }

  public Storage storage() {
    return storage;
  }

  Tasks tasks() {
    return tasks;
  }

  /** The table's older snapshots, and the commits that made them. */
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
    DerivedDataMaintainer maintainer =
        new DerivedDataMaintainer(
            reader, tasks, DerivedDataMaintainer.Goal.KEEP_UP, dataMap -> false);
    Consumer<Draft> checked = change.andThen(new SharedFolderCheck(storage, log)::require);
    return maintainer.around(
        () ->
            writer.create(
                definition, recorded("CREATE TABLE", checked).andThen(maintainer::complete)));
  }

  /** See {@link LogWriter#prepareCreation}. */
  public Snapshot prepareCreation(TableDefinition definition) {
    return writer.prepareCreation(definition);
  }

  /**
   * See {@link LogWriter#commit}. Indexes and pre-aggregates follow the change in the same commit.
   */
  public Snapshot commit(String operation, Consumer<Draft> change) {
    return commit(operation, DerivedDataMaintainer.Goal.KEEP_UP, dataMap -> false, change);
  }

  Snapshot commit(
      String operation,
      DerivedDataMaintainer.Goal goal,
      Predicate<DataMap> target,
      Consumer<Draft> change) {
    DerivedDataMaintainer maintainer = new DerivedDataMaintainer(reader, tasks, goal, target);
    Consumer<Draft> checked = change.andThen(new SharedFolderCheck(storage, log)::require);
    return maintainer.around(
        () -> writer.commit(operation, recorded(operation, checked).andThen(maintainer::complete)));
  }

  /** See {@link LogWriter#release}. */
  public void release(long horizon) {
    writer.release(horizon);
  }

  /** See {@link LogWriter#saveAs}. */
  void saveAs(String path, Snapshot snapshot) {
    writer.saveAs(path, snapshot);
  }

  /** See {@link LogWriter#trimBefore}. */
  public int trimLog(Snapshot start) {
    return writer.trimBefore(start);
  }

  public void drop() {
    writer.drop();
  }

  /**
   * Drops a newly created table unless someone has committed to it since, and returns whether it
   * was unused.
   */
  public boolean dropIfUnused() {
    boolean unused = !exists() || snapshot().version() == 0;
    if (unused) {
      drop();
    }
    return unused;
  }

  /** See {@link TableFiles#allFiles}. */
  public List<DataFile> allFiles(Segment segment) {
    return reader.files().allFiles(segment);
  }

  /** See {@link TableFiles#liveFiles}. */
  public List<DataFile> liveFiles(Segment segment) {
    return reader.files().liveFiles(segment);
  }

  /** Runs each check in a task, and says which of them passed. */
  List<Boolean> runChecks(List<DataMapKind.Check> checks) {
    Storage files = storage;
    return tasks.map(checks, check -> check.passes(files));
  }
}
