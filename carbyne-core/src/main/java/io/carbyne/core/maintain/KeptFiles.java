package io.carbyne.core.maintain;

import io.carbyne.core.datamap.DataMapKind;
import io.carbyne.core.derived.DataMapKinds;
import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.DeletionVector;
import io.carbyne.core.meta.DerivedData;
import io.carbyne.core.meta.DerivedFile;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.Tag;
import io.carbyne.core.meta.TombstoneFile;
import io.carbyne.core.txn.Table;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Everything but the log that a table's versions need, from one version to another. */
public final class KeptFiles {
  private final Table table;
  private final Map<String, Kept> segments = new LinkedHashMap<>();

  /** The files of indexes and pre-aggregates, and how to verify each. */
  private final Map<DerivedFile, DataMapKind.Check> derived = new LinkedHashMap<>();

  private final Set<TombstoneFile> tombstones = new LinkedHashSet<>();

  /** Which rows each commit updated, for its change feed. */
  private final Set<DeletionVector> updates = new LinkedHashSet<>();

  private final Set<String> tags = new HashSet<>();
  private final Set<String> tableIds = new HashSet<>();

  private DerivedData lastDerived = DerivedData.NONE;
  private Snapshot reached;

  /** What the versions need of one segment. */
  public static final class Kept {
    private Segment longest;
    private Segment seen;
    private final BitSet files = new BitSet();

    /** A streaming segment has a new manifest for each batch. */
    private final Set<Segment.Manifest> manifests = new LinkedHashSet<>();

    private final Set<DeletionVector> deletes = new LinkedHashSet<>();

    private Kept(Segment segment) {
      this.longest = segment;
      this.seen = segment;
      add(segment);
    }

    private void add(Segment segment) {
      seen = segment;
      longest = segment.fileCount() > longest.fileCount() ? segment : longest;
      IntStream.range(0, segment.fileCount()).filter(segment::hasFile).forEach(files::set);
      manifests.add(segment.manifest());
      deletes.addAll(segment.state().deletes().values());
    }

    public String id() {
      return longest.id();
    }

    public Set<Segment.Manifest> manifests() {
      return manifests;
    }

    public Set<DeletionVector> deletes() {
      return deletes;
    }
  }

  private KeptFiles(Table table, Snapshot oldest) {
    this.table = table;
    this.reached = oldest;
  }

  public static KeptFiles between(Table table, Snapshot oldest, long newest) {
    KeptFiles kept = new KeptFiles(table, oldest);
    kept.addState(oldest);
    kept.extendTo(newest);
    return kept;
  }

  /** Adds the versions up to a later one. */
  void extendTo(long version) {
    table.log().history().replay(reached, version, (before, after) -> add(after));
  }

  /** The newest of the versions. */
  Snapshot reached() {
    return reached;
  }

  /** Adds what one more version needs. */
  void add(Snapshot snapshot) {
    reached = snapshot;
    snapshot.lastCommit().updated().forEach(updated -> updates.add(updated.rows()));
    addState(snapshot);
  }

  /** Adds what the tags of a snapshot need, unless they were added before. */
  public void addTags(Snapshot snapshot) {
    for (Tag tag : snapshot.tags().values()) {
      if (tags.add(tag.path())) {
        addState(table.log().read(tag));
      }
    }
  }

  /** The changes of the oldest version cannot be read, so it needs only this. */
  private void addState(Snapshot snapshot) {
    tableIds.add(snapshot.definition().id());
    tombstones.addAll(snapshot.tombstones());
    if (!snapshot.derived().equals(lastDerived)) {
      lastDerived = snapshot.derived();
      lastDerived
          .files()
          .forEach(
              file ->
                  derived.computeIfAbsent(
                      file,
                      added ->
                          DataMapKinds.of(snapshot.derived().ownerOf(added), table.reader())
                              .check(snapshot, added)));
    }
    for (Segment segment : snapshot.liveSegments()) {
      Kept kept = segments.computeIfAbsent(segment.id(), id -> new Kept(segment));
      if (!kept.seen.equals(segment)) {
        kept.add(segment);
      }
    }
  }

  public Collection<Kept> segments() {
    return segments.values();
  }

  public Map<DerivedFile, DataMapKind.Check> derivedFiles() {
    return derived;
  }

  public Set<TombstoneFile> tombstones() {
    return tombstones;
  }

  public Set<DeletionVector> updates() {
    return updates;
  }

  /** The ids of the versions' definitions. There are several if the table was replaced. */
  Set<String> tableIds() {
    return tableIds;
  }

  public boolean needs(Segment segment) {
    return segments.containsKey(segment.id());
  }

  public List<DataFile> dataFiles(Kept kept) {
    return table.allFiles(kept.longest).stream()
        .filter(file -> kept.files.get(file.number()))
        .toList();
  }

  /** The paths to keep, relative to the table. Any other file may be deleted. */
  public Set<String> paths() {
    Set<String> paths = new HashSet<>(tags);
    derived.keySet().forEach(file -> paths.add(file.path()));
    tombstones.forEach(file -> paths.add(file.path()));
    updates.forEach(vector -> paths.add(vector.path()));
    for (Kept kept : segments()) {
      kept.manifests.forEach(manifest -> paths.add(manifest.path()));
      dataFiles(kept).forEach(file -> paths.add(file.path()));
      kept.deletes.forEach(vector -> paths.add(vector.path()));
    }
    return paths;
  }
}
