package io.carbyne.core.txn;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.log.Draft;
import io.carbyne.core.manifest.ManifestPart;
import io.carbyne.core.meta.Commit;
import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.LoadResult;
import io.carbyne.core.meta.RetryKey;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.TableProperties;
import io.carbyne.core.write.WritePlan;
import io.carbyne.format.filter.Filter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Adds one segment to a table, or nothing. Tasks write files by its {@link #plan}, and then it is
 * committed or aborted.
 */
public final class Load {
  private final Transaction transaction;
  private final Table table;
  private final Snapshot begin;
  private final Instant start = Instant.now();

  private TableDefinition definition;
  private Overwrite overwrite = Overwrite.NOTHING;
  private Map<String, String> sortOptions = Map.of();
  private boolean replacesTable;
  private boolean onePartition;
  private @Nullable String statement;
  private final List<Snapshot> read = new ArrayList<>();
  private final List<RetryKey> retryKeys = new ArrayList<>();

  public Load(Transaction transaction) {
    this.transaction = transaction;
    this.table = transaction.table();
    this.begin = transaction.begin();
    this.definition = transaction.definition();
  }

  /** A load that is not run again if it conflicts with another commit. */
  public Load(Table table, Snapshot begin) {
    this(new Transaction(table, begin));
  }

  /** A load that replaces the table removes every row, whatever is given here. */
  public Load overwriting(Overwrite rows) {
    overwrite = replacesTable ? Overwrite.ENTIRE_TABLE : rows;
    return this;
  }

  /** Swaps the whole table for one of this definition, whose field ids must be new to it. */
  public Load replacingTable(TableDefinition replacement) {
    definition = replacement;
    replacesTable = true;
    return overwriting(Overwrite.ENTIRE_TABLE);
  }

  /** See {@link Transaction#evolve}. */
  public Load evolvingTo(TableDefinition evolved) {
    transaction.evolve(evolved);
    definition = transaction.definition();
    return this;
  }

  /**
   * Says that the files were written before the transaction began, for an earlier definition of the
   * table.
   */
  public Load writtenFor(TableDefinition earlier) {
    definition = earlier;
    return this;
  }

  public Transaction transaction() {
    return transaction;
  }

  /** Sorts as these options say, where they differ from the table's properties. */
  public Load sortingBy(Map<String, String> options) {
    sortOptions = TableProperties.NONE.overriddenBy(sortOptions).overriddenBy(options).values();
    return this;
  }

  /** Names the commit in the table's history, whatever operation is stored. */
  public Load recordedAs(String name) {
    statement = name;
    return this;
  }

  /** If the load creates or replaces the table, the statement that would do so with no rows. */
  public Optional<String> definingStatement() {
    return replacesTable || transaction.createsTable()
        ? Optional.of(table.statement().orElse(replacesTable ? "REPLACE TABLE" : "CREATE TABLE"))
        : Optional.empty();
  }

  public Load intoOnePartition() {
    onePartition = true;
    return this;
  }

  /** Says that rows come from a version of the table, so an overwrite must not miss newer ones. */
  public Load readingTable(Snapshot version) {
    read.add(version);
    return this;
  }

  /** Makes a retry safe: of the loads with one label, only the first is committed. */
  public Load labelled(String text) {
    return once(new RetryKey.Label(text));
  }

  /** Skips the load if the table has already committed a write with this key. */
  public Load once(RetryKey key) {
    retryKeys.add(key);
    return this;
  }

  /**
   * Whether a write with the same retry key was committed before this load began, so that there is
   * nothing to do.
   */
  public boolean isRepeat() {
    return isRepeatIn(begin);
  }

  private boolean isRepeatIn(Snapshot snapshot) {
    return retryKeys.stream().anyMatch(key -> key.isTakenIn(snapshot));
  }

  public WritePlan plan() {
    TableDefinition sorted =
        definition.withProperties(definition.properties().overriddenBy(sortOptions));
    return new WritePlan(
        table.storage(),
        transaction.folder(),
        sorted,
        onePartition && definition.bucketing() == null);
  }

  /** Commits the files of one attempt of each task. */
  public LoadResult commit(String operation, List<ManifestPart> parts) {
    boolean appends = overwrite.equals(Overwrite.NOTHING);
    NewRows rows =
        new NewRows(
            transaction,
            plan(),
            parts,
            start,
            appends ? NewRows.Statement.APPEND : NewRows.Statement.OVERWRITE);
    List<DataFile> files = definition.partitioning().isEmpty() ? List.of() : rows.files();
    WritePlan.checkPartitionCount((int) files.stream().map(DataFile::partition).distinct().count());
    OverwrittenRows.Removal removal =
        overwrite.accept(new OverwrittenRows(transaction, definition, files));
    if (!appends) {
      noteReadsOfOverwrite();
    }
    long count = parts.stream().mapToLong(part -> part.totals().rows()).sum();
    AtomicReference<LoadResult> result = new AtomicReference<>(LoadResult.SKIPPED);
    transaction.commit(
        operation,
        draft ->
            result.set(
                isRepeatIn(draft.base())
                    ? LoadResult.SKIPPED
                    : new LoadResult(apply(draft, rows, removal), count, false)));
    LoadResult outcome = requireNonNull(result.get());
    // Deletion vectors lie in the same folder as new rows would.
    if (outcome.skipped() || (rows.isEmpty() && !(overwrite instanceof Overwrite.ChosenRows))) {
      transaction.discard(transaction.folder());
    } else {
      rows.discardKeys();
    }
    return outcome;
  }

  private void noteReadsOfOverwrite() {
    transaction.dependOnRows();
    for (Snapshot version : read) {
      if (!transaction.reads().areOf(version)) {
        transaction.read(version, Filter.alwaysTrue());
      }
    }
    if (!read.isEmpty() || !(overwrite instanceof Overwrite.ChosenRows)) {
      transaction.reads().checkAppendsToo();
    }
  }

  /** Deletes the files, unless the commit succeeded or its outcome is unknown. */
  public void abort() {
    transaction.abort();
  }

  /** Returns the new segment's id, if there is one. */
  private @Nullable String apply(Draft draft, NewRows rows, OverwrittenRows.Removal removal) {
    TableDefinition current = transaction.applyEvolution(draft);
    if (!replacesTable) {
      NewRows.requireFit(transaction, definition, current);
    } else if (draft.base().nextFieldId() != begin.nextFieldId()) {
      throw transaction.conflict("had its columns changed");
    }
    transaction.reads().requireUnchangedIn(draft.base());
    removal.apply(draft, current);
    if (replacesTable) {
      draft.replace(definition);
      RetryKeys.forgetVersions(draft, retryKeys);
    }
    retryKeys.forEach(key -> RetryKeys.take(draft, key));
    if (!transaction.reads().isEmpty()) {
      draft.markAsUpdate();
    }
    if (statement != null) {
      draft.note(Commit.STATEMENT, statement);
    }
    return rows.addTo(draft);
  }
}
