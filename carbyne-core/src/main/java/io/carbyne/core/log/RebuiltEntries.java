package io.carbyne.core.log;

import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.proto.EntryProto;
import io.carbyne.format.file.SchemaCodec;
import java.util.List;
import java.util.Map;

/**
 * Makes a lost entry anew from the checkpoint of its version. The entry has the same effect and the
 * same commit id, so later entries follow it. Only the commit's name and notes are lost.
 */
final class RebuiltEntries {
  private RebuiltEntries() {}

  /** The entry that leads from one version to the next. */
  static EntryProto between(Snapshot before, Snapshot after) {
    EntryProto.Builder entry =
        atStart(after).toBuilder()
            .setParentCommitId(before.commitId())
            .setDefinition(
                DefinitionCodec.encode(
                    after.definition(), after.schemas().indexOf(after.definition().schema())))
            .setDerived(DerivedCodec.difference(before.derived(), after.derived()))
            .setTombstones(KeyCodec.encode(after.tombstones()))
            .addAllForgottenSegments(gone(before.segments(), after.segments()))
            .addAllDroppedStreams(gone(before.streams(), after.streams()))
            .addAllDroppedTags(gone(before.tags(), after.tags()))
            .setFreesLabels(true)
            .addAllLabels(after.labels());
    after.schemas().stream()
        .skip(before.schemas().size())
        .forEach(schema -> entry.addSchemas(SchemaCodec.encode(schema)));
    after.segments().values().stream()
        .filter(segment -> !segment.equals(before.segments().get(segment.id())))
        .forEach(segment -> entry.addSegments(SegmentCodec.encode(segment)));
    after.streams().values().forEach(stream -> entry.addStreams(StreamCodec.encode(stream)));
    after.tags().values().forEach(tag -> entry.addTags(TagCodec.encode(tag)));
    return entry.build();
  }

  /** The entry of a start checkpoint. It is never applied, so it need not say what changed. */
  static EntryProto atStart(Snapshot start) {
    return EntryProto.newBuilder()
        .addAllRequiredFeatures(Features.requiredBy(start))
        .setOperation("REPAIR")
        .setVersion(start.version())
        .setTime(start.time().toEpochMilli())
        .addCommitIds(start.commitId())
        .setNextSegmentId(start.nextSegmentId())
        .setMilestones(MilestonesCodec.encode(start.milestones()))
        .build();
  }

  private static List<String> gone(Map<String, ?> before, Map<String, ?> after) {
    return before.keySet().stream().filter(name -> !after.containsKey(name)).toList();
  }
}
