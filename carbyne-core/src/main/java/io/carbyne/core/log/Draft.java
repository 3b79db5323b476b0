package io.carbyne.core.log;

import io.carbyne.core.meta.DerivedData;
import io.carbyne.core.meta.LastCommit;
import io.carbyne.core.meta.PrimaryKey;
import io.carbyne.core.meta.Reaches;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.SegmentId;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.StreamMark;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.Tag;
import io.carbyne.core.meta.TombstoneFile;
import io.carbyne.core.proto.DerivedChangeProto;
import io.carbyne.core.proto.EntryProto;
import io.carbyne.core.proto.MilestonesProto;
import io.carbyne.core.proto.SegmentChangeProto;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.file.SchemaCodec;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * A commit being prepared, as a set of changes to one snapshot. A draft that changes nothing is not
 * committed.
 */
public final class Draft {
  /**
   * The property by which a later release keeps this one from writing. A checkpoint would lose the
   * fields that this one does not know, and clean-up the files that they name. Users cannot set it.
   */
  static final String WRITER_FEATURES = "WRITER_FEATURES";

  private final Snapshot base;
  private final List<Schema> schemas;
  private final EntryProto.Builder entry = EntryProto.newBuilder();
  private final Map<String, Segment> drafted = new HashMap<>();
  private TableDefinition definition;
  private DerivedData derived;
  private List<TombstoneFile> tombstones;
  private boolean standsForLostCommit;

  Draft(Snapshot base) {
    String features = base.definition().properties().values().get(WRITER_FEATURES);
    if (features != null) {
      throw new CarbyneException(
          ErrorCode.FORMAT_TOO_NEW,
          "The table uses %s, so this release can read it and not change it. Upgrade Carbyne."
              .formatted(features));
    }
    this.base = base;
    this.definition = base.definition();
    this.derived = base.derived();
    this.tombstones = base.tombstones();
    this.schemas = new ArrayList<>(base.schemas());
    entry
        .setNextSegmentId(base.nextSegmentId())
        .setMilestones(MilestonesCodec.encode(base.milestones()));
  }

  /** The version that this draft becomes if no other writer commits first. */
  public long version() {
    return base.version() + 1;
  }

  public Snapshot base() {
    return base;
  }

  /**
   * Sets the table's definition. Refuses a field that reuses a dropped field's id, since it would
   * read that field's values.
   */
  public void define(TableDefinition definition) {
    Set<Integer> dropped = new HashSet<>();
    base.schemas().forEach(schema -> dropped.addAll(schema.byId().keySet()));
    dropped.removeAll(base.definition().schema().byId().keySet());
    for (Field field : definition.schema().allFields()) {
      if (dropped.contains(field.id())) {
        throw CarbyneException.invalid(
            "Field %s has the id %s of a field that was dropped. Number new fields from %s.",
            field.name(), field.id(), base.nextFieldId());
      }
    }
    setDefinition(definition);
    Optional<PrimaryKey> before = base.definition().primaryKey();
    if (definition
        .primaryKey()
        .filter(key -> before.filter(key::hasColumnsOf).isPresent())
        .isEmpty()) {
      setTombstones(List.of());
    }
  }

  /**
   * Replaces the table with a new one. The load labels of the old table are forgotten, so they can
   * be used again.
   */
  public void replace(TableDefinition definition) {
    define(definition);
    entry.setFreesLabels(!base.labels().isEmpty());
    // Clean-up must learn the id of every table that a kept version belongs to.
    relyOn(base.horizon() - 1);
  }

  /** Goes back to the rows and the definition of one of the table's versions. */
  public void restore(Snapshot past) {
    if (!past.definition().id().equals(base.definition().id())) {
      // The rows of the table that was replaced come back, and so do the labels of their loads.
      entry.addAllLabels(past.labels().minusAll(base.labels()));
    }
    setDefinition(past.definition());
    derive(past.derived());
    setTombstones(past.tombstones());
    for (Segment now : base.segments().values()) {
      Segment then = past.liveSegment(now.id());
      if (then != null || now.isLive()) {
        // A streaming segment restored to an earlier state is closed, or new files would reuse the
        // numbers of the files added since.
        put(then == null ? now.markedForDelete() : then.equals(now) ? then : then.finished());
      }
    }
    past.liveSegments().stream()
        .filter(then -> !base.segments().containsKey(then.id()))
        .forEach(then -> put(then.finished()));
    if (!isEmpty()) {
      entry.setMilestones(entry.getMilestones().toBuilder().setRestore(version()));
      relyOn(past.version());
    }
  }

  /**
   * Says that the commit may name files of an older version, or of a write that began at one.
   * Clean-up would not notice such files otherwise. The caller must check that the horizon has not
   * passed them.
   */
  public void relyOn(long older) {
    MilestonesProto milestones = entry.getMilestones();
    Reaches reaches =
        new Reaches(milestones.getReachesList()).with(version(), Math.min(older, base.version()));
    entry.setMilestones(milestones.toBuilder().clearReaches().addAllReaches(reaches.newest()));
  }

  /** Drops the table in a way that can be undone, or undoes that. */
  public void setDropped(boolean dropped) {
    if (dropped != base.droppedAt().isPresent()) {
      entry.setMilestones(
          entry.getMilestones().toBuilder().setDropTime(dropped ? System.currentTimeMillis() : 0));
    }
  }

  public void put(Tag tag) {
    entry.addTags(TagCodec.encode(tag));
  }

  public void drop(Tag tag) {
    entry.addDroppedTags(tag.name());
  }

  /** An id for a compaction's segment, which is the wanted one or the next level that is free. */
  public String compactedSegmentId(SegmentId wanted) {
    if (base.milestones().forgetting() > 0) {
      // A version that is still kept may have used an id that is no longer in the list.
      return new SegmentId(Long.parseLong(newSegmentId()), wanted.level()).toString();
    }
    SegmentId id = wanted;
    while (base.segments().containsKey(id.toString()) || drafted.containsKey(id.toString())) {
      id = id.oneLevelUp();
    }
    return id.toString();
  }

  /**
   * Says that the commit adds rows that depend on those that were there, so it is no blind append.
   */
  public void markAsUpdate() {
    entry.setMilestones(entry.getMilestones().toBuilder().setUpdate(version()));
  }

  /** Marks the commit as leaving the table's rows unchanged, so that the change feed skips it. */
  public void markAsRearrangement() {
    entry.setMilestones(entry.getMilestones().toBuilder().setRearrangement(version()));
  }

  public void raiseHorizon(long version) {
    entry.setMilestones(
        entry.getMilestones().toBuilder().setHorizon(Math.max(base.horizon(), version)));
  }

  /** The table's definition, as drafted so far. */
  public TableDefinition definition() {
    return definition;
  }

  private void setDefinition(TableDefinition definition) {
    this.definition = definition;
    if (!definition.equals(base.definition())) {
      entry.setDefinition(DefinitionCodec.encode(definition, numberOf(definition.schema())));
    }
  }

  /** Returns the schema's number, assigning the next one if the schema is new to the table. */
  public int numberOf(Schema schema) {
    if (!schemas.contains(schema)) {
      schemas.add(schema);
      entry.addSchemas(SchemaCodec.encode(schema));
    }
    return schemas.indexOf(schema);
  }

  public String newSegmentId() {
    long id = entry.getNextSegmentId();
    entry.setNextSegmentId(id + 1);
    return Long.toString(id);
  }

  /** Adds a segment, or replaces the one that has its id. */
  public void put(Segment segment) {
    Segment before = drafted.getOrDefault(segment.id(), base.segments().get(segment.id()));
    drafted.put(segment.id(), segment);
    if (segment.equals(before)) {
      return;
    }
    SegmentChangeProto change = before == null ? null : SegmentCodec.difference(before, segment);
    if (change == null) {
      entry.addSegments(SegmentCodec.encode(segment));
    } else {
      entry.addSegmentChanges(change);
    }
  }

  /** Removes a segment that is not live from the list of segments. */
  public void forget(Segment segment) {
    entry.addForgottenSegments(segment.id());
  }

  /** The indexes and pre-aggregates, as drafted so far. */
  public DerivedData derived() {
    return derived;
  }

  public void derive(DerivedData next) {
    derived = next;
    DerivedChangeProto change = DerivedCodec.difference(base.derived(), next);
    if (change.equals(DerivedChangeProto.getDefaultInstance())) {
      entry.clearDerived();
    } else {
      entry.setDerived(change);
    }
  }

  /** The snapshot that this draft would produce. Its commit id belongs to no real version. */
  public Snapshot preview() {
    EntryProto drafted =
        entry.build().toBuilder()
            .setVersion(version())
            .setTime(base.time().toEpochMilli())
            .setParentCommitId(base.commitId())
            .addCommitIds(UUID.randomUUID().toString())
            .build();
    return new Replay(base).apply(drafted, "a draft").snapshot();
  }

  /** A version as it would read with another definition. */
  public static Snapshot preview(Snapshot base, TableDefinition definition) {
    Draft draft = new Draft(base);
    draft.define(definition);
    // Indexes and pre-aggregates follow a change of columns only as it is committed.
    return draft.preview().withDerived(DerivedData.NONE);
  }

  /** The files of deleted keys, as drafted so far. */
  public List<TombstoneFile> tombstones() {
    return tombstones;
  }

  public void setTombstones(List<TombstoneFile> files) {
    tombstones = List.copyOf(files);
    if (tombstones.equals(base.tombstones())) {
      entry.clearTombstones();
    } else {
      entry.setTombstones(KeyCodec.encode(tombstones));
    }
  }

  /**
   * Tells the change feed that some rows which the commit deletes or adds are halves of updates.
   */
  public void put(LastCommit.UpdatedRows rows) {
    entry.addUpdatedRows(KeyCodec.encode(rows));
  }

  public void put(StreamMark stream) {
    entry.addStreams(StreamCodec.encode(stream));
  }

  public void drop(StreamMark stream) {
    entry.addDroppedStreams(stream.name());
  }

  public void takeLabel(String label) {
    entry.addLabels(label);
  }

  /** Adds a figure for the table's history. */
  public void note(String name, Object value) {
    entry.putDetails(name, value.toString());
  }

  /** Adds to a figure of the table's history. */
  public void count(String name, long more) {
    note(name, Long.parseLong(entry.getDetailsOrDefault(name, "0")) + more);
  }

  /** Makes this a commit that changes nothing, and takes the place of one that a repair gave up. */
  void standForLostCommit(long lastWhole) {
    note("last whole version", lastWhole);
    standsForLostCommit = true;
  }

  public boolean isEmpty() {
    return !standsForLostCommit
        && !entry.hasDefinition()
        && !entry.hasDerived()
        && !entry.hasTombstones()
        && entry.getSegmentsCount() == 0
        && entry.getSegmentChangesCount() == 0
        && entry.getForgottenSegmentsCount() == 0
        && entry.getLabelsCount() == 0
        && entry.getStreamsCount() == 0
        && entry.getDroppedStreamsCount() == 0
        && entry.getTagsCount() == 0
        && entry.getDroppedTagsCount() == 0
        && entry.getMilestones().getDropTime() == base.milestones().dropTime()
        && entry.getMilestones().getHorizon() == base.horizon();
  }

  EntryProto.Builder entry() {
    return entry;
  }
}
