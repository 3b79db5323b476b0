package io.carbyne.core.maintain;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.log.Draft;
import io.carbyne.core.meta.CompactionResult;
import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.SchemaMapping;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.SegmentId;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.SortScope;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.TableProperties;
import io.carbyne.core.meta.Updates;
import io.carbyne.core.scan.RowAddresses;
import io.carbyne.core.txn.Deletions;
import io.carbyne.core.txn.MovedRows;
import io.carbyne.core.txn.NewSegment;
import io.carbyne.core.txn.Transaction;
import io.carbyne.core.write.WritePlan;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.type.Field;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** Rewrites the live rows of some segments as one new segment. */
final class Compaction {
  private final Transaction transaction;
  private final Tasks tasks;
  private final List<Segment> sources;
  private final TableDefinition definition;

  Compaction(Transaction transaction, Tasks tasks, List<Segment> sources) {
    this.transaction = transaction;
    this.tasks = tasks;
    this.sources = sources.stream().sorted(Segment.BY_ID).toList();
    this.definition = transaction.begin().definition();
  }

  CompactionResult run(String kind) {
    Instant start = Instant.now();
    WritePlan sorted =
        plan(
            definition.sortScope() == SortScope.NO_SORT ? SortScope.NO_SORT : SortScope.LOCAL_SORT);
    List<Integer> ids = definition.schema().fields().stream().map(Field::id).toList();
    List<CompactionTask> rewrites =
        new CompactionPlanner(transaction.table(), transaction.begin(), sources, sorted.sortedBy())
            .plan(tasks.parallelism());
    List<FileRewriter.Output> outputs =
        tasks.map(
            rewrites,
            new FileRewriter(
                plan(SortScope.NO_SORT),
                sorted.sortedBy().stream().map(ids::indexOf).toList(),
                tasks.scratch()));
    NewSegment merged =
        NewSegment.write(sorted, outputs.stream().map(FileRewriter.Output::files).toList(), start)
            .startedAt(
                sources.stream().map(Segment::start).max(Comparator.naturalOrder()).orElseThrow());
    requireEveryRow(merged);

    MovedRows moves = movesOf(rewrites, outputs, transaction.table().allFiles(merged.named("", 0)));
    moves.write(transaction.folder());
    MovedDeletes moved = new MovedDeletes(transaction.table().storage(), tasks, sources, moves);
    Deletions deletions = new Deletions(transaction);
    // Each lost race costs a search of the moves, so quick writers could outrun it for ever.
    transaction.dependOnRows();
    Snapshot after =
        transaction.commit(
            "COMPACT " + kind,
            draft -> {
              List<Segment> now = sourcesIn(draft.base());
              Segment compacted =
                  merged
                      .named(freeId(draft), draft.numberOf(definition.schema()))
                      .with(Updates.ofCompacted(now, draft.base()));
              deletions
                  .apply(List.of(new Deletions.Request(compacted, moved.asOf(now))))
                  .forEach(draft::put);
              now.forEach(source -> draft.put(source.compactedInto(compacted.id())));
              draft.markAsRearrangement();
              draft.note("segment", compacted.id());
              draft.note("segments merged", sources.size());
            });

    String id = requireNonNull(after.segments().get(sources.get(0).id())).state().mergedTo();
    return new CompactionResult(
        requireNonNull(after.segments().get(id)), sources.stream().map(Segment::id).toList());
  }

  private MovedRows movesOf(
      List<CompactionTask> rewrites, List<FileRewriter.Output> outputs, List<DataFile> newFiles) {
    RowAddresses addresses = new RowAddresses(transaction.begin());
    List<MovedRows.Part> parts = new ArrayList<>();
    for (int i = 0, first = 0; i < outputs.size(); i++) {
      int end = first + outputs.get(i).files().totals().files();
      parts.add(
          new MovedRows.Part(
              outputs.get(i).moves(),
              rewrites.get(i).files().boxed().toList(),
              newFiles.subList(first, end).stream().map(DataFile::rowCount).toList()));
      first = end;
    }
    return new MovedRows(
        transaction.table().storage(),
        sources.stream().collect(Collectors.toMap(Segment::id, addresses::firstFileOf)),
        parts);
  }

  /** The rows come partition by partition, so the writer need not bring them together. */
  private WritePlan plan(SortScope scope) {
    return new WritePlan(
        transaction.table().storage(),
        transaction.folder(),
        definition.withoutKey().withProperty(TableProperties.SORT_SCOPE, scope.name()),
        true);
  }

  /**
   * Checks the row count, because the sources will be deleted later and lost rows could not be
   * recovered.
   */
  private void requireEveryRow(NewSegment merged) {
    long expected = sources.stream().mapToLong(Segment::rowCount).sum();
    if (merged.totals().rows() != expected) {
      throw new CarbyneException(
          ErrorCode.CORRUPT,
          "Compaction read %s rows from segments that should have %s. Nothing changed; check the table with carbyne verify."
              .formatted(merged.totals().rows(), expected));
    }
  }

  private List<Segment> sourcesIn(Snapshot base) {
    transaction.requireNoRestore(base);
    if (!SchemaMapping.fits(definition.schema(), base.definition())) {
      throw transaction.conflict("had its columns changed");
    }
    List<Segment> now = new ArrayList<>();
    for (Segment source : sources) {
      Segment current = base.liveSegment(source.id());
      if (current == null) {
        throw transaction.conflict("lost segment " + source.id());
      }
      now.add(current);
    }
    return now;
  }

  /**
   * Finds an unused id. The usual id may exist already, if a restore has undone an earlier
   * compaction.
   */
  private String freeId(Draft draft) {
    int level =
        sources.stream().mapToInt(source -> SegmentId.of(source).level()).max().orElseThrow();
    return draft.compactedSegmentId(
        new SegmentId(SegmentId.of(sources.get(0)).base(), level).oneLevelUp());
  }
}
