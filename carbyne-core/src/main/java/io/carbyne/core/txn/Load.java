package io.carbyne.core.txn;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.log.Draft;
import io.carbyne.core.manifest.ManifestPart;
import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.LoadResult;
import io.carbyne.core.meta.RetryKey;
import io.carbyne.core.meta.SchemaMapping;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.TableProperties;
import io.carbyne.core.meta.Updates;
import io.carbyne.core.write.WritePlan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;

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

  public Transaction transaction() {
    return transaction;
  }

  /** Sorts as these options say, where they differ from the table's properties. */
  public Load sortingBy(Map<String, String> options) {
    sortOptions = TableProperties.NONE.overriddenBy(sortOptions).overriddenBy(options).values();
    return this;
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
    return new WritePlan(table.storage(), transaction.folder(), sorted, onePartition);
  }

  /** Commits the files of one attempt of each task. */
  public LoadResult commit(String operation, List<ManifestPart> parts) {
    NewSegment segment = NewSegment.write(plan(), parts, start);
    List<DataFile> files =
        segment.isEmpty() || definition.partitioning().isEmpty()
            ? List.of()
            : table.liveFiles(segment.named("", 0));
    WritePlan.checkPartitionCount((int) files.stream().map(DataFile::partition).distinct().count());
    OverwrittenRows.Removal removal =
        overwrite.accept(new OverwrittenRows(transaction, definition, files));
    AtomicReference<LoadResult> result = new AtomicReference<>(LoadResult.SKIPPED);
    transaction.commit(operation, draft -> result.set(apply(draft, segment, removal)));
    LoadResult outcome = requireNonNull(result.get());
    // Deletion vectors lie in the same folder as new rows would.
    if (outcome.skipped()
        || (outcome.segmentId() == null && !(overwrite instanceof Overwrite.ChosenRows))) {
      transaction.discard(transaction.folder());
    }
    return outcome;
  }

  /** Deletes the files, unless the commit succeeded or its outcome is unknown. */
  public void abort() {
    transaction.abort();
  }

  private LoadResult apply(Draft draft, NewSegment segment, OverwrittenRows.Removal removal) {
    if (isRepeatIn(draft.base())) {
      return LoadResult.SKIPPED;
    }
    TableDefinition current = transaction.applyEvolution(draft);
    checkStillValid(draft.base(), current);
    removal.apply(draft, current);
    if (replacesTable) {
      draft.replace(definition);
      RetryKeys.forgetVersions(draft, retryKeys);
    }
    retryKeys.forEach(key -> RetryKeys.take(draft, key));
    return new LoadResult(
        segment.isEmpty() ? null : segment.addTo(draft, definition.schema(), Updates.NONE),
        segment.totals().rows(),
        false);
  }

  private void checkStillValid(Snapshot base, TableDefinition current) {
    boolean schemaChanged =
        replacesTable
            ? base.nextFieldId() != begin.nextFieldId()
            : !SchemaMapping.fits(definition.schema(), current);
    if (schemaChanged) {
      throw transaction.conflict("had its columns changed");
    }
    for (Snapshot source : read) {
      if (!overwrite.equals(Overwrite.NOTHING)
          && !base.liveSegments().equals(source.liveSegments())) {
        throw transaction.conflict("had its rows changed");
      }
    }
  }
}
