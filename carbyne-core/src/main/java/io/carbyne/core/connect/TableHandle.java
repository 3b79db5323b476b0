package io.carbyne.core.connect;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.expr.TextMatch;
import io.carbyne.core.log.LogRepair;
import io.carbyne.core.maintain.Remnants;
import io.carbyne.core.meta.Commit;
import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.DefinitionChange;
import io.carbyne.core.meta.MaintenanceSetting;
import io.carbyne.core.meta.Partition;
import io.carbyne.core.meta.RepairResult;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.core.plan.ScanTarget;
import io.carbyne.core.scan.ChangeFeed;
import io.carbyne.core.txn.Alteration;
import io.carbyne.core.txn.Partitions;
import io.carbyne.core.txn.Segments;
import io.carbyne.core.txn.Table;
import io.carbyne.core.txn.Tags;
import io.carbyne.core.txn.Transaction;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.type.Field;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One table, at no particular version. Any thread may use a handle. Each method here that changes
 * the table is one commit. Rows are written in a {@link TableTransaction}.
 */
public final class TableHandle {
  private final Table table;
  private final Tasks tasks;
  private final Map<MaintenanceSetting, String> session;

  TableHandle(Table table, Tasks tasks) {
    this(table, tasks, Map.of());
  }

  private TableHandle(Table table, Tasks tasks, Map<MaintenanceSetting, String> session) {
    this.table = table;
    this.tasks = tasks;
    this.session = session;
  }

  /**
   * The same table for a session. Its settings apply where the table has no property, also to the
   * compaction that follows a write.
   */
  public TableHandle in(Map<MaintenanceSetting, String> settings) {
    return new TableHandle(table, tasks, Map.copyOf(settings));
  }

  /**
   * The same table for one statement, such as {@code CREATE INDEX}, whose name the history then
   * shows for the commits of this handle.
   */
  public TableHandle recordedAs(String statement) {
    return new TableHandle(table.recordedAs(statement), tasks, session);
  }

  /** For the maintenance that follows a write, which is no part of the write's statement. */
  TableHandle withoutStatement() {
    return new TableHandle(table.recordedAs(null), tasks, session);
  }

  Table table() {
    return table;
  }

  Tasks tasks() {
    return tasks;
  }

  /** Every row of a version. The name is for EXPLAIN and for errors. */
  public ScanNode scan(String name, Snapshot snapshot) {
    return scan(name, snapshot, null);
  }

  /** Scans every row of a version, using the table's location as its name. */
  public ScanNode scan(Snapshot snapshot) {
    return scan(storage().location(), snapshot);
  }

  /** The rows in the segments with these ids, or in all segments if the list is null. */
  public ScanNode scan(String name, Snapshot snapshot, @Nullable List<String> segments) {
    return new ScanNode(new ScanTarget(name, table.reader(), snapshot, segments, null));
  }

  /**
   * The rows that the commits from {@code first} to {@code last} inserted and deleted, with three
   * more columns: the kind of change, and the commit's version and time. An update is a delete and
   * an insert.
   */
  public ScanNode scanChanges(String name, long first, long last) {
    return scan(name, last, ChangeFeed.of(table.reader(), first, last, ChangeFeed.Form.PLAIN));
  }

  /**
   * As {@link #scanChanges}, but an update is an {@code update_preimage} and an {@code
   * update_postimage}.
   */
  public ScanNode scanChangeFeed(String name, long first, long last) {
    return scan(
        name, last, ChangeFeed.of(table.reader(), first, last, ChangeFeed.Form.WITH_UPDATES));
  }

  private ScanNode scan(String name, long last, ChangeFeed changes) {
    return new ScanNode(new ScanTarget(name, table.reader(), snapshotAt(last), null, changes));
  }

  /**
   * Reads {@link #scanChangeFeed} as a stream, with the columns of a version. Each commit's old
   * rows come before its new ones.
   */
  public TableFollower followChanges(String name, Snapshot begin) {
    return new TableFollower(
        new ScanNode(
            new ScanTarget(
                name, table.reader(), begin, null, ChangeFeed.ofAllRows(table.reader(), begin))),
        false);
  }

  /**
   * Reads the table as a stream.
   *
   * @param begin the version whose columns the rows have
   * @param ignoresDeletes whether to go on past a commit that removes rows
   */
  public TableFollower follow(String name, Snapshot begin, boolean ignoresDeletes) {
    return new TableFollower(scan(name, begin), ignoresDeletes);
  }

  /** Parses a text search. Call the result with the columns that it names. */
  public TextMatch parseTextMatch(Snapshot snapshot, String query) {
    Filter.Text search = table.reader().indexes().parseText(snapshot, query);
    Map<Integer, Field> fields = snapshot.definition().schema().byId();
    List<String> columns =
        search.textColumns().stream().map(id -> requireNonNull(fields.get(id)).name()).toList();
    return new TextMatch(query, columns, search.test());
  }

  public Storage storage() {
    return table.storage();
  }

  /** Whether the folder holds a table, even a damaged or half-dropped one. */
  public boolean exists() {
    return table.exists();
  }

  /** The newest version. */
  public Snapshot snapshot() {
    return table.snapshot();
  }

  public Snapshot snapshotAt(long version) {
    return table.log().at(version);
  }

  /** The version that a tag names. */
  public Snapshot snapshotTagged(String tag) {
    return table.log().tagged(tag);
  }

  /**
   * Keeps a version through clean-up, under a name. A name that is taken is an error, unless {@code
   * ifAbsent} is set.
   */
  public void createTag(String name, Snapshot version, boolean ifAbsent) {
    new Tags(table).create(name, version, ifAbsent);
  }

  public void dropTag(String name, boolean ifPresent) {
    new Tags(table).drop(name, ifPresent);
  }

  /** Brings a table whose newest log entries are damaged back to its last whole version. */
  public RepairResult repair(boolean dryRun) {
    return new LogRepair(table.storage(), table.log()).run(dryRun);
  }

  /** The last version that was committed at or before a time. */
  public Snapshot snapshotAsOf(Instant time) {
    return table.log().history().asOf(time);
  }

  /** The first version that was committed at or after a time, which may be yet to come. */
  public long firstVersionFrom(Instant time) {
    return table.log().history().firstFrom(time);
  }

  /** Up to this many commits, newest first. */
  public List<Commit> history(long limit) {
    return table.log().history().commits(limit);
  }

  /** Calls an action with each version from one to another, both included. */
  public void forEachVersion(long first, long last, Consumer<Snapshot> action) {
    Snapshot oldest = snapshotAt(first);
    action.accept(oldest);
    table.log().history().replay(oldest, last, (before, after) -> action.accept(after));
  }

  /** The commit that made a version, which must not be below the horizon. */
  public Commit commitAt(long version) {
    return table.log().history().commit(version);
  }

  /** The data files that a segment still has. */
  public List<DataFile> files(Segment segment) {
    return table.liveFiles(segment);
  }

  /** The partitions that hold rows, in order. */
  public List<Partition> partitions(Snapshot snapshot) {
    return new Partitions(table).list(snapshot);
  }

  /** Creates the table with no rows. */
  public Snapshot create(TableDefinition definition) {
    return table.create(definition);
  }

  /** Begins to create the table together with its first rows. */
  public PendingTable beginCreation(TableDefinition definition) {
    return PendingTable.toCreate(this, definition);
  }

  /**
   * Begins to replace this table. The new definition must use no field id that {@code old} has
   * used.
   */
  public PendingTable beginReplacement(Snapshot old, TableDefinition definition) {
    return PendingTable.toReplace(begin(old), definition);
  }

  /** Begins one attempt at a write, which the caller commits or aborts. */
  public TableTransaction begin(Snapshot snapshot) {
    return new TableTransaction(withoutStatement(), new Transaction(table, snapshot));
  }

  /**
   * Runs a write, and retries it on the newest version whenever it conflicts with another commit.
   * The files of a failed attempt are deleted.
   */
  public <T> T runWithRetries(Snapshot first, Function<TableTransaction, T> write) {
    return Transaction.run(
        table,
        first,
        transaction -> write.apply(new TableTransaction(withoutStatement(), transaction)));
  }

  /** Changes columns and properties. No data file is rewritten. */
  public Snapshot alter(List<DefinitionChange> changes) {
    String statement = table.statement().orElseGet(() -> DefinitionChange.statementOf(changes));
    return Alteration.run(
        table.recordedAs(statement), base -> DefinitionChange.applyAll(base, changes));
  }

  /** Commits the rows and the definition of an older version again. */
  public Snapshot restore(Snapshot past) {
    return new Segments(table).restore(past);
  }

  /** Deletes every row. */
  public void truncate() {
    new Segments(table).truncate();
  }

  /** Deletes all of these segments, or none, and returns them. */
  public List<Segment> deleteSegments(Collection<String> ids) {
    return new Segments(table).deleteByIds(ids);
  }

  /** Deletes the segments whose loads began before a time, and returns them. */
  public List<Segment> deleteSegmentsStartedBefore(Instant time) {
    return new Segments(table).deleteStartedBefore(time);
  }

  /**
   * Deletes the partitions that pass a test. The function builds that test from the table's
   * definition at commit time.
   */
  public void dropPartitions(Function<TableDefinition, Predicate<Partition>> test) {
    new Partitions(table).drop(test);
  }

  /** Deletes the table, and nothing else that its folder holds. */
  public void drop() {
    table.drop();
  }

  /** Undoes a creation, unless someone has committed to the table since. */
  public void dropIfUnused() {
    table.dropIfUnused();
  }

  /** Where in the table a deleted value can outlast a forced clean-up, and what removes each. */
  public List<String> remnants() {
    return Remnants.in(table);
  }

  /** The table's indexes and pre-aggregates. */
  public TableDataMaps dataMaps() {
    return new TableDataMaps(table);
  }

  /** The named streams that write to the table. */
  public TableStreams streams() {
    return new TableStreams(table);
  }

  /**
   * Compaction, clean-up and verification, as the table's properties and this handle's session say.
   */
  public TableMaintenance maintenance() {
    return maintenance(session);
  }

  /** As {@link #maintenance()}, but with these settings in place of the session's. */
  public TableMaintenance maintenance(Map<MaintenanceSetting, String> settings) {
    return new TableMaintenance(table, tasks, settings);
  }
}
