package io.carbyne.core.maintain;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.key.Tombstones;
import io.carbyne.core.meta.CompactionResult;
import io.carbyne.core.meta.MaintenanceSetting;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.SegmentId;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TombstoneFile;
import io.carbyne.core.txn.DataMaps;
import io.carbyne.core.txn.Table;
import io.carbyne.core.txn.Transaction;
import io.carbyne.format.filter.Filter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Rewrites files as new segments, each in a commit of its own. Loads that come while it runs are
 * left for the next time, so that it ends.
 *
 * @param session the settings that count where the table has no property
 */
public record Compactor(Table table, Tasks tasks, Map<MaintenanceSetting, String> session) {
  /**
   * A pass leaves its own files alone, and they may be worth merging again. Each pass cuts their
   * number or their overlap many times over, so few are ever needed.
   */
  private static final int MAX_PASSES = 8;

  /**
   * Merges segments of one level whenever they reach that level's threshold count, through all the
   * levels.
   */
  public List<CompactionResult> minor() {
    return repeat("MINOR", true, whole(CompactionPolicy::minor));
  }

  /** Merges segments up to the major size, and then the small files within each segment. */
  public List<CompactionResult> major() {
    List<CompactionResult> made =
        new ArrayList<>(repeat("MAJOR", false, whole(CompactionPolicy::major)));
    made.addAll(untilDone("MAJOR", policy -> files(policy).smallFilesOfOneSegment()));
    return made;
  }

  /**
   * Does all that is worth doing in the partitions that may have rows that pass a filter. The
   * filter may test only the columns that the table is partitioned by.
   */
  public List<CompactionResult> optimize(Filter partitions) {
    PartitionChoice choice = new PartitionChoice(table, table.snapshot(), partitions);
    finishStreaming(segment -> true);
    return untilDone("OPTIMIZE", policy -> files(policy).optimize(choice.in(policy.snapshot())));
  }

  /** Does only what is cheap for its gain, so that it can follow every write. */
  List<CompactionResult> routine() {
    return untilDone("AUTO", policy -> files(policy).routine());
  }

  /** Whether {@link #routine} may have work. It reads nothing. */
  boolean mayNeedRoutine(Snapshot before, Snapshot after) {
    return files(new CompactionPolicy(after, session, segment -> true)).mayNeedRoutine(before);
  }

  /**
   * Rewrites each file that has lost a row, and whatever else describes such rows, so that clean-up
   * can erase them.
   */
  public List<CompactionResult> purge() {
    finishStreaming(segment -> !segment.isIntact());
    List<CompactionResult> merged = repeat("PURGE", false, policy -> files(policy).purge());
    ManifestPurge.run(table);
    new DataMaps(table).purge();
    return merged;
  }

  /** Rewrites the finished streaming segments as sorted and indexed ones. */
  public List<CompactionResult> handoff() {
    return repeat("STREAMING", false, whole(CompactionPolicy::handoff));
  }

  /** Merges the small segments that handoffs made. */
  List<CompactionResult> mergeHandoffs() {
    return repeat("STREAMING", true, whole(CompactionPolicy::tier));
  }

  void mergeTombstones() {

    Transaction.run(
        table,
        table.snapshot(),
        transaction -> {
          List<TombstoneFile> sources = Tombstones.toMerge(transaction.begin().tombstones());
          if (sources.isEmpty()) {
            return transaction.begin();
          }
          List<TombstoneFile> merged =
              new Tombstones(table.storage(), transaction.definition())
                  .merge(sources, transaction.folder());
          return transaction.commit(
              "COMPACT TOMBSTONES",
              draft -> {
                // The restored columns may be narrower than those of the merged file.
                transaction.requireNoRestore(draft.base());
                if (draft.tombstones().containsAll(sources)) {
                  draft.setTombstones(
                      Stream.concat(
                              draft.tombstones().stream().filter(file -> !sources.contains(file)),
                              merged.stream())
                          .toList());
                }
              });
        });
  }

  /** Closes the open streaming segment, if it passes a test. The next batch opens another. */
  public void finishStreaming(Predicate<Segment> test) {
    table.commit(
        "FINISH STREAMING",
        draft ->
            draft.base().liveSegments().stream()
                .filter(test)
                .forEach(segment -> draft.put(segment.finished())));
  }

  /** Merges these segments, except any that another writer removes meanwhile. */
  public List<CompactionResult> custom(Collection<String> ids) {
    Set<String> chosen =
        table.snapshot().liveSegments(ids).stream().map(Segment::id).collect(Collectors.toSet());
    finishStreaming(segment -> chosen.contains(segment.id()));
    return once(
            "CUSTOM",
            table.snapshot(),
            snapshot ->
                CompactionInput.whole(
                    snapshot.liveSegments().stream()
                        .filter(segment -> chosen.contains(segment.id()))
                        .toList()))
        .stream()
        .toList();
  }

  private FilePolicy files(CompactionPolicy policy) {
    return new FilePolicy(table.reader(), policy, tasks.parallelism());
  }

  private static Function<CompactionPolicy, CompactionInput> whole(
      Function<CompactionPolicy, List<Segment>> choice) {
    return choice.andThen(CompactionInput::whole);
  }

  /** Plans again after each pass, so that a second run finds nothing to do. */
  private List<CompactionResult> untilDone(
      String kind, Function<CompactionPolicy, CompactionInput> choice) {
    Snapshot first = table.snapshot();
    List<CompactionResult> made = new ArrayList<>();
    boolean foundWork = true;
    for (int pass = 0; foundWork && pass < MAX_PASSES; pass++) {
      Set<String> own =
          made.stream().map(result -> result.segment().id()).collect(Collectors.toSet());
      foundWork =
          made.addAll(
              repeat(
                  kind,
                  false,
                  pass == 0 ? first : table.snapshot(),
                  loadedBy(first).or(segment -> own.contains(segment.id())),
                  choice));
    }
    return made;
  }

  private static Predicate<Segment> loadedBy(Snapshot snapshot) {
    return segment -> SegmentId.of(segment).base() < snapshot.nextSegmentId();
  }

  private List<CompactionResult> repeat(
      String kind, boolean remergesItsOwn, Function<CompactionPolicy, CompactionInput> choice) {
    Snapshot first = table.snapshot();
    return repeat(kind, remergesItsOwn, first, loadedBy(first), choice);
  }

  private List<CompactionResult> repeat(
      String kind,
      boolean remergesItsOwn,
      Snapshot first,
      Predicate<Segment> earlier,
      Function<CompactionPolicy, CompactionInput> choice) {
    Map<String, CompactionResult> made = new LinkedHashMap<>();
    Predicate<Segment> allowed =
        segment -> made.containsKey(segment.id()) ? remergesItsOwn : earlier.test(segment);
    for (Snapshot latest = first; ; latest = table.snapshot()) {
      Optional<CompactionResult> merged =
          once(
              kind,
              latest,
              snapshot -> choice.apply(new CompactionPolicy(snapshot, session, allowed)));
      if (merged.isEmpty()) {
        return List.copyOf(made.values());
      }
      made.put(merged.get().segment().id(), merged.get());
    }
  }

  private Optional<CompactionResult> once(
      String kind, Snapshot first, Function<Snapshot, CompactionInput> choice) {
    return Transaction.run(
        table,
        first,
        transaction -> {
          CompactionInput input = choice.apply(transaction.begin());
          return input.isEmpty()
              ? Optional.empty()
              : Optional.of(new Compaction(transaction, tasks, input).run(kind));
        });
  }
}
