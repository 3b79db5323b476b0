package io.carbyne.core.log;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.meta.DerivedData;
import io.carbyne.core.meta.LastCommit;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.StreamMark;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.Tag;
import io.carbyne.core.meta.TombstoneFile;
import io.carbyne.core.proto.EntryProto;
import io.carbyne.core.proto.SegmentChangeProto;
import io.carbyne.core.proto.SegmentProto;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.file.SchemaCodec;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePSet;
import org.pcollections.OrderedPMap;
import org.pcollections.PSet;
import org.pcollections.TreePMap;

/** Applies log entries in order to build a snapshot. */
final class Replay {
  private static final int RECENT_COMMITS = 256;

  private final List<Schema> schemas = new ArrayList<>();

  private final Map<Integer, List<Field>> fieldsByAscendingId = new HashMap<>();
  private final List<String> commitIds = new ArrayList<>();
  private final Map<String, StreamMark> streams = new HashMap<>();

  // Snapshots share these, so that a commit copies nothing that grows with the table.
  private OrderedPMap<String, Segment> segments = OrderedPMap.empty();
  private PSet<String> labels = HashTreePSet.empty();
  private TreePMap<String, Tag> tags = TreePMap.empty();

  private @Nullable TableDefinition definition;
  private DerivedData derived = DerivedData.NONE;
  private List<TombstoneFile> tombstones = List.of();
  private LastCommit lastCommit = new LastCommit("", List.of());
  private EntryProto last = EntryProto.getDefaultInstance();

  /** Starts from a snapshot or, given null, from nothing. */
  Replay(@Nullable Snapshot from) {
    if (from != null) {
      schemas.addAll(from.schemas());
      segments = from.segments();
      labels = from.labels();
      commitIds.addAll(from.recentCommitIds());
      definition = from.definition();
      derived = from.derived();
      tombstones = from.tombstones();
      streams.putAll(from.streams());
      tags =
          from.tags() instanceof TreePMap<String, Tag> shared ? shared : TreePMap.from(from.tags());
    }
  }

  /** Applies one entry. {@code source} names the entry's file in error messages. */
  Replay apply(EntryProto entry, String source) {
    String parent = commitIds.isEmpty() ? "" : commitIds.get(commitIds.size() - 1);
    if (!entry.getParentCommitId().equals(parent)) {
      throw LogErrors.stray(source);
    }
    try {
      decode(entry, source);
    } catch (RuntimeException e) {
      if (e instanceof CarbyneException known && known.code() == ErrorCode.FORMAT_TOO_NEW) {
        throw e;
      }
      throw LogErrors.damaged(source, "breaks the format (" + e + ")", e);
    }
    if (entry.getFreesLabels()) {
      labels = HashTreePSet.empty();
    }
    labels = labels.plusAll(entry.getLabelsList());
    entry
        .getStreamsList()
        .forEach(stream -> streams.put(stream.getName(), StreamCodec.decode(stream)));
    entry.getDroppedStreamsList().forEach(streams::remove);
    commitIds.addAll(entry.getCommitIdsList());
    last = entry;
    return this;
  }

  private void decode(EntryProto entry, String source) {
    entry
        .getSchemasList()
        .forEach(schema -> schemas.add(Invariants.checked(SchemaCodec.decode(schema, source))));
    if (entry.hasDefinition()) {
      definition = DefinitionCodec.decode(entry.getDefinition(), schemas, source);
    }
    TableDefinition current = requireNonNull(definition, "a log starts with a definition");
    List<Segment> changed = new ArrayList<>();
    for (SegmentProto segment : entry.getSegmentsList()) {
      changed.add(put(SegmentCodec.decode(segment, fieldsOf(segment.getSchema()), source)));
    }
    for (SegmentChangeProto change : entry.getSegmentChangesList()) {
      Segment before = requireNonNull(segments.get(change.getId()), "a changed segment exists");
      changed.add(put(SegmentCodec.apply(before, change, source)));
    }
    segments = segments.minusAll(entry.getForgottenSegmentsList());
    tombstones = entry.hasTombstones() ? KeyCodec.decode(entry.getTombstones()) : tombstones;
    lastCommit = KeyCodec.lastCommitOf(entry);
    entry.getTagsList().forEach(tag -> tags = tags.plus(tag.getName(), TagCodec.decode(tag)));
    tags = tags.minusAll(entry.getDroppedTagsList());
    Invariants.checkFit(
        (entry.hasDefinition() ? segments.values() : changed).stream(), schemas, current);
    Invariants.check(MilestonesCodec.decode(entry.getMilestones()), entry.getVersion());
    if (entry.hasDerived()) {
      entry
          .getDerived()
          .getFilesList()
          .forEach(file -> Objects.checkIndex(file.getSchema(), schemas.size()));
      derived = DerivedCodec.apply(derived, entry.getDerived());
    }
    if (entry.getDerived().getDataMapsCount() > 0) {
      derived.dataMaps().forEach(dataMap -> Invariants.check(dataMap, schemas));
    }
  }

  private Segment put(Segment segment) {
    segments = segments.plus(segment.id(), Invariants.checked(segment));
    return segment;
  }

  private List<Field> fieldsOf(int schema) {
    return fieldsByAscendingId.computeIfAbsent(
        schema,
        number ->
            schemas.get(number).allFields().stream()
                .sorted(Comparator.comparingInt(Field::id))
                .toList());
  }

  /** Ends the replay, which must have applied an entry. */
  Snapshot snapshot() {
    int oldest = Math.max(0, commitIds.size() - RECENT_COMMITS);
    return new Snapshot(
        last.getVersion(),
        Instant.ofEpochMilli(last.getTime()),
        List.copyOf(commitIds.subList(oldest, commitIds.size())),
        requireNonNull(definition),
        List.copyOf(schemas),
        segments,
        labels,
        last.getNextSegmentId(),
        MilestonesCodec.decode(last.getMilestones()),
        derived,
        Collections.unmodifiableMap(streams),
        tombstones,
        lastCommit,
        tags);
  }

  /** The one entry that gives this snapshot when applied to nothing. */
  static EntryProto checkpoint(Snapshot snapshot) {
    TableDefinition definition = snapshot.definition();
    EntryProto.Builder entry = EntryProto.newBuilder();
    if (!snapshot.tombstones().isEmpty()) {
      entry.setTombstones(KeyCodec.encode(snapshot.tombstones()));
    }
    return entry
        .addAllRequiredFeatures(Features.requiredBy(snapshot))
        .addAllTags(snapshot.tags().values().stream().map(TagCodec::encode).toList())
        .setVersion(snapshot.version())
        .setTime(snapshot.time().toEpochMilli())
        .addAllCommitIds(snapshot.recentCommitIds())
        .setDefinition(
            DefinitionCodec.encode(definition, snapshot.schemas().indexOf(definition.schema())))
        .addAllSchemas(snapshot.schemas().stream().map(SchemaCodec::encode).toList())
        .addAllSegments(snapshot.segments().values().stream().map(SegmentCodec::encode).toList())
        .addAllLabels(snapshot.labels())
        .addAllStreams(snapshot.streams().values().stream().map(StreamCodec::encode).toList())
        .setNextSegmentId(snapshot.nextSegmentId())
        .setMilestones(MilestonesCodec.encode(snapshot.milestones()))
        .setDerived(DerivedCodec.difference(DerivedData.NONE, snapshot.derived()))
        .build();
  }
}
