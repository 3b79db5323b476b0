package io.carbyne.core.derived;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.datamap.Coverage;
import io.carbyne.core.datamap.SourceFile;
import io.carbyne.core.log.Draft;
import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.DerivedData;
import io.carbyne.core.meta.DerivedFile;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.scan.TableReader;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.type.Schema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Adds to one commit whatever its indexes and pre-aggregates need: it covers the files that the
 * commit adds or changes, merges small derived files, and removes those that cover nothing.
 */
public final class DerivedDataMaintainer {
  /**
   * After this many rounds of builds, the commit stops covering files that concurrent writers add,
   * and goes ahead with what it has built.
   */
  private static final int MAX_ROUNDS = 4;

  /** What a statement asks for, beyond the routine maintenance that {@code KEEP_UP} stands for. */
  public enum Goal {
    KEEP_UP,
    /** Makes the target index or pre-aggregate cover every data file. */
    COMPLETE,
    /** Removes all entries for data files that have left the table. */
    PURGE
  }

  private final TableReader table;
  private final Tasks tasks;
  private final Goal goal;
  private final Predicate<DataMap> target;
  private final DerivedFileBuilds builds;

  /** Every attempt gives a new key's index the same id, so that what was built for it is kept. */
  private final String keyIndexId = UUID.randomUUID().toString();

  private int rounds;

  /** The target chooses the indexes and pre-aggregates that the goal is for. */
  public DerivedDataMaintainer(
      TableReader table, Tasks tasks, Goal goal, Predicate<DataMap> target) {
    this.tasks = tasks;
    this.table = table;
    this.goal = goal;
    this.target = target;
    this.builds = new DerivedFileBuilds(table, tasks, goal != Goal.COMPLETE);
  }

  /** Runs a commit loop, which must call {@link #complete} on each draft. */
  public Snapshot around(Supplier<Snapshot> commit) {
    Snapshot committed;
    try {
      committed = commit.get();
    } catch (Exception e) {
      // Engines throw checked exceptions that they do not declare.
      if (!(e instanceof CarbyneException ours && ours.code() == ErrorCode.COMMIT_UNKNOWN)) {
        builds.discardAllBut(List.of());
      }
      throw e;
    }
    builds.discardAllBut(committed.derived().files());
    return committed;
  }

  public void complete(Draft draft) {
    if ((draft.derived().dataMaps().isEmpty() && draft.definition().primaryKey().isEmpty())
        || (goal == Goal.KEEP_UP && draft.isEmpty() && draft.base().version() > 0)) {
      return;
    }
    Snapshot drafted = followSchema(draft.base(), draft.preview());
    drafted = drafted.withDerived(KeyIndex.following(drafted, keyIndexId));
    Snapshot next = withBuilds(drafted);
    List<DerivedFileBuilds.Order> orders = new ArrayList<>();
    for (DataMap dataMap : next.derived().dataMaps()) {
      if (rounds < MAX_ROUNDS && !builds.hasFailed(dataMap)) {
        plan(draft.base(), next, dataMap)
            .forEach(sources -> orders.add(new DerivedFileBuilds.Order(dataMap, sources)));
      }
    }
    if (!orders.isEmpty()) {
      rounds++;
      builds.run(next, draft.base().version(), orders);
      next = withBuilds(drafted);
    }
    builds.oldestBegin().ifPresent(draft::relyOn);
    draft.derive(next.derived().withoutFiles(unwanted(next)));
  }

  private Snapshot followSchema(Snapshot base, Snapshot drafted) {
    Schema before = base.definition().schema();
    Schema after = drafted.definition().schema();
    DerivedData derived = drafted.derived();
    boolean replaced = !base.definition().id().equals(drafted.definition().id());
    boolean restored = drafted.milestones().restore() > base.version();
    for (DataMap dataMap : restored ? List.<DataMap>of() : derived.dataMaps()) {
      if (replaced
          || !(before.equals(after) || DataMapKinds.of(dataMap, table).survives(before, after))) {
        derived = derived.without(dataMap);
      }
    }
    return drafted.withDerived(derived);
  }

  private Snapshot withBuilds(Snapshot drafted) {
    return drafted.withDerived(drafted.derived().withFiles(builds.filesFor(drafted)));
  }

  /** The sources of each derived file to write. */
  private List<List<SourceFile>> plan(Snapshot base, Snapshot next, DataMap dataMap) {
    boolean completes =
        (goal == Goal.COMPLETE && target.test(dataMap)) || dataMap.id().equals(keyIndexId);
    boolean builds = completes || (goal == Goal.KEEP_UP && !dataMap.deferred());
    Coverage coverage = new Coverage(next, dataMap);
    List<SourceFile> sources =
        builds ? uncovered(base, next, dataMap, completes) : new ArrayList<>();
    Map<DerivedFile, Long> others = new LinkedHashMap<>();
    for (DerivedFile file : next.derived().filesOf(dataMap)) {
      long live = coverage.liveRows(file);
      if (goal == Goal.PURGE ? live < file.sourceRows() : builds && 2 * live < file.sourceRows()) {
        sources.addAll(resolve(next, coverage.liveSources(file)));
      } else if (live > 0) {
        others.put(file, live);
      }
    }
    if (sources.isEmpty()) {
      return List.of();
    }
    // After a lost commit race, skip merging: only covering new files is worth the delay.
    Set<DerivedFile> peers =
        rounds > 0
            ? Set.of()
            : TieredMergePolicy.peersOf(sources.stream().mapToLong(SourceFile::rows).sum(), others);
    List<SourceFile> merged = new ArrayList<>();
    others.keySet().stream()
        .filter(peers::contains)
        .forEach(peer -> merged.addAll(resolve(next, coverage.liveSources(peer))));
    merged.addAll(sources);
    return TieredMergePolicy.groups(merged, peers.isEmpty() ? tasks.parallelism() : 1);
  }

  /**
   * Returns the uncovered data files: all of them, or only those that this commit would newly leave
   * uncovered.
   */
  private List<SourceFile> uncovered(Snapshot base, Snapshot next, DataMap dataMap, boolean all) {
    Coverage before = new Coverage(base, dataMap);
    Coverage after = new Coverage(next, dataMap);
    boolean sameSchema = base.definition().schema().equals(next.definition().schema());
    List<SourceFile> files = new ArrayList<>();
    for (Segment segment : next.liveSegments()) {
      Segment was = base.liveSegment(segment.id());
      // Streamed files are scanned until handoff, which keeps each micro-batch to one job.
      if (all || (!segment.isStreamed() && (!sameSchema || !segment.equals(was)))) {
        for (DataFile file : table.files().liveFiles(segment)) {
          DerivedData.Place place = before.find(segment.id(), file.number());
          boolean wasUncovered = was != null && was.hasFile(file.number()) && place == null;
          if (after.find(segment.id(), file.number()) == null && (all || !wasUncovered)) {
            SourceFile.Earlier earlier =
                !all
                        && sameSchema
                        && place != null
                        && was != null
                        && was.manifest().path().equals(segment.manifest().path())
                    ? new SourceFile.Earlier(place, was.deletesOf(file.number()))
                    : null;
            files.add(new SourceFile(segment, file, earlier));
          }
        }
      }
    }
    return files;
  }

  private List<SourceFile> resolve(Snapshot snapshot, List<DerivedFile.Source> sources) {
    return sources.stream()
        .map(
            source -> {
              Segment segment = requireNonNull(snapshot.liveSegment(source.segment()));
              return new SourceFile(segment, table.files().allFiles(segment).get(source.file()));
            })
        .toList();
  }

  private Set<DerivedFile> unwanted(Snapshot next) {
    Set<DerivedFile> unwanted = new HashSet<>();
    for (DataMap dataMap : next.derived().dataMaps()) {
      Coverage coverage = new Coverage(next, dataMap);
      for (DerivedFile file : next.derived().filesOf(dataMap)) {
        long live = coverage.liveRows(file);
        if (live == 0 || (goal == Goal.PURGE && live < file.sourceRows())) {
          unwanted.add(file);
        }
      }
    }
    return unwanted;
  }
}
