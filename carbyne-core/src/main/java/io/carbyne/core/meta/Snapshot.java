package io.carbyne.core.meta;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.pcollections.OrderedPMap;
import org.pcollections.PSet;

/**
 * A table at one version. It never changes.
 *
 * @param recentCommitIds those of this version and some before it, newest last
 * @param schemas every schema that the table has had, by number
 * @param segments by id, oldest first, the last deleted ones too
 * @param tags by name, which is in lower case
 */
public record Snapshot(
    long version,
    Instant time,
    List<String> recentCommitIds,
    TableDefinition definition,
    List<Schema> schemas,
    OrderedPMap<String, Segment> segments,
    PSet<String> labels,
    long nextSegmentId,
    Milestones milestones,
    DerivedData derived,
    Map<String, StreamMark> streams,
    List<TombstoneFile> tombstones,
    LastCommit lastCommit,
    Map<String, Tag> tags) {

  public Snapshot withDerived(DerivedData changed) {
    return new Snapshot(
        version,
        time,
        recentCommitIds,
        definition,
        schemas,
        segments,
        labels,
        nextSegmentId,
        milestones,
        changed,
        streams,
        tombstones,
        lastCommit,
        tags);
  }

  /** The same rows, read with the columns of another version if that is the later one. */
  public Snapshot withColumnsOf(Snapshot other) {
    return other.version <= version
        ? this
        : new Snapshot(
            version,
            time,
            recentCommitIds,
            other.definition,
            other.schemas,
            segments,
            labels,
            nextSegmentId,
            milestones,
            derived,
            streams,
            tombstones,
            lastCommit,
            tags);
  }

  /** Uniquely identifies this state, even among copied or re-created tables. */
  public String commitId() {
    return recentCommitIds.get(recentCommitIds.size() - 1);
  }

  /** Whether the commit that made it only added rows, with no regard to those that were there. */
  public boolean isBlindAppend() {
    return Set.of("INSERT", "LOAD", "STREAM").contains(lastCommit.operation())
        && milestones.update() != version;
  }

  /** Whether the commit that made it only moved rows to other files. */
  public boolean isRearrangement() {
    return milestones.rearrangement() == version;
  }

  /** The oldest version that can still be read. */
  public long horizon() {
    return milestones.horizon();
  }

  /** When the table was dropped, if it is kept only so that the drop can be undone. */
  public Optional<Instant> droppedAt() {
    return Optional.of(milestones.dropTime()).filter(time -> time != 0).map(Instant::ofEpochMilli);
  }

  /** One of the tags that keep a version, if there is any. */
  public Optional<Tag> tagOf(long tagged) {
    return tags.values().stream().filter(tag -> tag.version() == tagged).findAny();
  }

  public List<Segment> liveSegments() {
    return segments.values().stream().filter(Segment::isLive).toList();
  }

  /** An id above those of all the fields that the table has ever had. */
  public int nextFieldId() {
    return schemas.stream().flatMap(s -> s.allFields().stream()).mapToInt(Field::id).max().orElse(0)
        + 1;
  }

  /** How rows written under the schema of this number read now. */
  public SchemaMapping mapping(int schema) {
    return new SchemaMapping(
        schemas.get(schema), definition.schema(), definition.initialDefaults());
  }

  /** The live segments of these ids. */
  public List<Segment> liveSegments(Collection<String> ids) {
    ids.forEach(this::requireNotCompacted);
    List<String> missing = ids.stream().filter(id -> liveSegment(id) == null).toList();
    if (!missing.isEmpty()) {
      throw new CarbyneException(
          ErrorCode.NOT_FOUND,
          "The table has no live segment %s. SHOW SEGMENTS lists those that it has."
              .formatted(String.join(", ", missing)));
    }
    Set<String> wanted = Set.copyOf(ids);
    return segments.values().stream().filter(segment -> wanted.contains(segment.id())).toList();
  }

  public @Nullable Segment liveSegment(String id) {
    Segment segment = segments.get(id);
    return segment != null && segment.isLive() ? segment : null;
  }

  private void requireNotCompacted(String id) {
    String heir = id;
    Set<String> passed = new HashSet<>();
    Set<String> holders = new TreeSet<>();
    for (Segment segment = segments.get(id);
        segment != null && segment.status() == Segment.Status.COMPACTED && passed.add(heir);
        segment = segments.get(heir)) {
      heir = segment.state().mergedTo();
      holders.addAll(segment.holdersOfMovedFiles(segments));
    }
    holders.add(heir);
    if (holders.size() > 1) {
      throw new CarbyneException(
          ErrorCode.NOT_FOUND,
          "Segment %s has been compacted into segments %s. Name those, or choose its rows by a condition."
              .formatted(id, String.join(", ", holders)));
    } else if (!heir.equals(id)) {
      throw new CarbyneException(
          ErrorCode.NOT_FOUND,
          "Segment %s has been compacted into segment %s. Name that one, or choose its rows by a condition."
              .formatted(id, heir));
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Snapshot that && commitId().equals(that.commitId());
  }

  @Override
  public int hashCode() {
    return commitId().hashCode();
  }

  @Override
  public String toString() {
    return "version " + version;
  }
}
