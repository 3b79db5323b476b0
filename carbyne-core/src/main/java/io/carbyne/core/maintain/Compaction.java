package io.carbyne.core.maintain;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.log.Draft;
import io.carbyne.core.meta.CompactionResult;
import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.DeletionVector;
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
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;

/**
 * Rewrites the live rows of some files as one new segment. A source segment ends if it gives all
 * its files, and otherwise keeps the rest.
 */
final class Compaction {
  private final Transaction transaction;
  private final Tasks tasks;
  private final List<Segment> sources;
  private final List<List<LiveFile>> groups;
  private final TableDefinition definition;

  Compaction(Transaction transaction, Tasks tasks, CompactionInput input) {
    this.transaction = transaction;
    this.tasks = tasks;
    this.sources = input.segments().stream().sorted(Segment.BY_ID).toList();
    this.groups = input.groups();
    this.definition = transaction.begin().definition();
  }

  /** The ids of the columns by which a compaction sorts a table's rows. */
  static List<Integer> orderOf(TableDefinition definition) {
    return definition.sortScope() == SortScope.NO_SORT
        ? List.of()
        : definition.sortColumns().stream().map(Field::id).toList();
  }

  /**
   * The ids of the columns by which a compaction clusters a table's rows. Their order is not worth
   * a rewrite.
   */
  static Set<Integer> clusteringOf(TableDefinition definition) {
    return definition.sortScope() == SortScope.NO_SORT
        ? Set.of()
        : definition.clusterColumns().stream().map(Field::id).collect(Collectors.toSet());
  }

  CompactionResult run(String kind) {
    Instant start = Instant.now();
    WritePlan sorted =
        plan(
            definition.sortScope() == SortScope.NO_SORT ? SortScope.NO_SORT : SortScope.LOCAL_SORT);
    List<Integer> ids = definition.schema().fields().stream().map(Field::id).toList();
    CompactionPlanner planner =
        new CompactionPlanner(transaction.table(), transaction.begin(), sources, sorted.sortedBy());
    List<CompactionTask> rewrites =
        groups.isEmpty()
            ? planner.plan(tasks.parallelism())
            : planner.plan(groups, tasks.parallelism());
    Map<String, List<DataFile>> taken = takenFiles();
    List<FileRewriter.Output> outputs =
        tasks.map(
            rewrites,
            new FileRewriter(
                plan(SortScope.NO_SORT),
                sorted.sortedBy().stream().map(ids::indexOf).toList(),
                !sorted.clusteredBy().isEmpty(),
                tasks.scratch()));
    NewSegment merged =
        NewSegment.write(sorted, outputs.stream().map(FileRewriter.Output::files).toList(), start)
            .startedAt(
                sources.stream().map(Segment::start).max(Comparator.naturalOrder()).orElseThrow());
    requireEveryRow(merged, taken);

    MovedRows moves = movesOf(rewrites, outputs, transaction.table().allFiles(merged.named("", 0)));
    moves.write(transaction.folder());
    MovedDeletes moved =
        new MovedDeletes(transaction.table().storage(), tasks, sources, taken, moves);
    Deletions deletions = new Deletions(transaction);
    // Each lost race costs a search of the moves, so quick writers could outrun it for ever.
    transaction.dependOnRows();
    AtomicReference<String> id = new AtomicReference<>();
    int files = taken.values().stream().mapToInt(List::size).sum();
    Snapshot after =
        transaction.commit(
            "COMPACT " + kind,
            draft -> {
              List<Segment> now = sourcesIn(draft.base(), taken);
              String heir = freeId(draft);
              List<Segment> left =
                  now.stream().map(source -> afterMoving(source, taken, heir)).toList();
              List<Segment> ended = left.stream().filter(source -> !source.isLive()).toList();
              Segment compacted =
                  merged
                      .named(heir, draft.numberOf(definition.schema()))
                      .with(
                          ended.size() == now.size()
                              ? Updates.ofCompacted(now, draft.base())
                              : Updates.ofCompactedFiles(now, ended));
              deletions
                  .apply(List.of(new Deletions.Request(compacted, moved.asOf(now))))
                  .forEach(draft::put);
              left.forEach(draft::put);
              draft.markAsRearrangement();
              draft.note("segment", heir);
              draft.note("segments merged", sources.size());
              id.set(heir);
            });
    return new CompactionResult(
        requireNonNull(after.segments().get(id.get())),
        sources.stream().map(Segment::id).toList(),
        files);
  }

  /** The files that are rewritten, by the id of their segment. */
  private Map<String, List<DataFile>> takenFiles() {
    Map<String, Set<Integer>> chosen =
        groups.stream()
            .flatMap(List::stream)
            .collect(
                Collectors.groupingBy(
                    LiveFile::segment, Collectors.mapping(LiveFile::number, Collectors.toSet())));
    return sources.stream()
        .collect(
            Collectors.toMap(
                Segment::id,
                source ->
                    transaction.table().liveFiles(source).stream()
                        .filter(
                            file ->
                                groups.isEmpty()
                                    || requireNonNull(chosen.get(source.id()))
                                        .contains(file.number()))
                        .toList()));
  }

  /** A file that has lost all its rows meanwhile has left its segment already. */
  private static Segment afterMoving(
      Segment source, Map<String, List<DataFile>> taken, String heir) {
    return source.afterMoving(
        requireNonNull(taken.get(source.id())).stream()
            .filter(file -> source.hasFile(file.number()))
            .toList(),
        heir);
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
  private void requireEveryRow(NewSegment merged, Map<String, List<DataFile>> taken) {
    long expected = 0;
    for (Segment source : sources) {
      for (DataFile file : requireNonNull(taken.get(source.id()))) {
        DeletionVector deleted = source.deletesOf(file.number());
        expected += file.rowCount() - (deleted == null ? 0 : deleted.rows());
      }
    }
    if (merged.totals().rows() != expected) {
      throw new CarbyneException(
          ErrorCode.CORRUPT,
          "Compaction read %s rows from segments that should have %s. Nothing changed; check the table with carbyne verify."
              .formatted(merged.totals().rows(), expected));
    }
  }

  private List<Segment> sourcesIn(Snapshot base, Map<String, List<DataFile>> taken) {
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
      if (requireNonNull(taken.get(source.id())).stream()
          .anyMatch(file -> current.heirOf(file.number()) != null)) {
        throw transaction.conflict("had the same files compacted");
      }
      now.add(current);
    }
    return now;
  }

  /**
   * Finds an unused id. The usual id may exist already, if an earlier compaction took other files
   * of the segment, or if a restore has undone one.
   */
  private String freeId(Draft draft) {
    int level =
        sources.stream().mapToInt(source -> SegmentId.of(source).level()).max().orElseThrow();
    return draft.compactedSegmentId(
        new SegmentId(SegmentId.of(sources.get(0)).base(), level).oneLevelUp());
  }
}
