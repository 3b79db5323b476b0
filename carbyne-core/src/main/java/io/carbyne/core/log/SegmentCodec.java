package io.carbyne.core.log;

import io.carbyne.core.meta.DeletionVector;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.SegmentState;
import io.carbyne.core.meta.SegmentStatistics;
import io.carbyne.core.meta.Updates;
import io.carbyne.core.proto.DeletionVectorProto;
import io.carbyne.core.proto.SegmentChangeProto;
import io.carbyne.core.proto.SegmentProto;
import io.carbyne.format.type.Field;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Converts a segment's summary to and from its stored form. */
final class SegmentCodec {
  private SegmentCodec() {}

  static SegmentProto encode(Segment segment) {
    SegmentProto.Builder proto =
        SegmentProto.newBuilder()
            .setId(segment.id())
            .setStatus(segment.status().name())
            .setStartTime(segment.start().toEpochMilli())
            .setDurationMillis(segment.duration().toMillis())
            .setSchema(segment.schema())
            .addAllSortedBy(segment.sortedBy())
            .addAllClusteredBy(segment.clusteredBy())
            .setIndexPath(segment.manifest().path())
            .setIndexLength(segment.manifest().length())
            .setIndexFooterChecksum(segment.manifest().footerChecksum())
            .setFileCount(segment.live().files())
            .setRowCount(segment.live().rows())
            .setDataLength(segment.live().bytes())
            .addAllRemovedFiles(segment.state().removedFiles())
            .setMergedTo(segment.state().mergedTo())
            .putAllMovedFiles(segment.state().movedFiles())
            .setHoldsUpdates(segment.updates().holdsUpdates())
            .setMovedRows(segment.updates().movedRows());
    segment.state().deletes().forEach((file, vector) -> proto.putDeletes(file, encode(vector)));
    return proto.setStatistics(segment.statistics().encode()).build();
  }

  /** {@code fields} are the fields of the segment's schema, by ascending id. */
  static Segment decode(SegmentProto proto, List<Field> fields, String source) {
    return new Segment(
        proto.getId(),
        Instant.ofEpochMilli(proto.getStartTime()),
        Duration.ofMillis(proto.getDurationMillis()),
        proto.getSchema(),
        proto.getSortedByList(),
        proto.getClusteredByList(),
        new Segment.Manifest(
            proto.getIndexPath(), proto.getIndexLength(), proto.getIndexFooterChecksum()),
        SegmentStatistics.stored(proto.getStatistics().toByteArray(), fields, source),
        new SegmentState(
            status(proto.getStatus(), source),
            new Segment.Totals(proto.getFileCount(), proto.getRowCount(), proto.getDataLength()),
            Set.copyOf(proto.getRemovedFilesList()),
            decode(proto.getDeletesMap()),
            proto.getMergedTo(),
            proto.getMovedFilesMap(),
            new Updates(proto.getHoldsUpdates(), proto.getMovedRows())));
  }

  /**
   * Encodes a segment's change as a delta, or returns null if the entire segment must be stored.
   */
  static @Nullable SegmentChangeProto difference(Segment before, Segment after) {
    SegmentState was = before.state();
    SegmentState is = after.state();
    SegmentChangeProto.Builder proto =
        SegmentChangeProto.newBuilder()
            .setId(after.id())
            .setStatus(is.status().name())
            .setMergedTo(is.mergedTo())
            .setFileCount(is.live().files())
            .setRowCount(is.live().rows())
            .setDataLength(is.live().bytes())
            .setMovedRows(Math.max(0, is.updates().movedRows() - was.updates().movedRows()));
    is.removedFiles().stream()
        .filter(file -> !was.removedFiles().contains(file))
        .forEach(proto::addRemovedFiles);
    is.deletes()
        .forEach(
            (file, vector) -> {
              if (!vector.equals(before.deletesOf(file))) {
                proto.putDeletes(file, encode(vector));
              }
            });
    is.movedFiles()
        .forEach(
            (file, heir) -> {
              if (!was.movedFiles().containsKey(file)) {
                proto.putMovedFiles(file, heir);
              }
            });
    SegmentChangeProto change = proto.build();
    return apply(before, change, "").equals(after) ? change : null;
  }

  static Segment apply(Segment segment, SegmentChangeProto change, String source) {
    Segment.Totals left =
        new Segment.Totals(change.getFileCount(), change.getRowCount(), change.getDataLength());
    return segment
        .with(
            segment
                .state()
                .changed(left, change.getRemovedFilesList(), decode(change.getDeletesMap()))
                .moved(change.getMovedFilesMap())
                .ended(status(change.getStatus(), source), change.getMergedTo()))
        .with(segment.updates().plusMoved(change.getMovedRows()));
  }

  private static Segment.Status status(String name, String source) {
    return LogErrors.requireKnown(Segment.Status.values(), name, "segment status", source);
  }

  static DeletionVectorProto encode(DeletionVector vector) {
    return DeletionVectorProto.newBuilder()
        .setPath(vector.path())
        .setOffset(vector.offset())
        .setLength(vector.length())
        .setChecksum(vector.checksum())
        .setRowCount(vector.rows())
        .build();
  }

  private static Map<Integer, DeletionVector> decode(Map<Integer, DeletionVectorProto> protos) {
    Map<Integer, DeletionVector> vectors = new HashMap<>();
    protos.forEach((file, proto) -> vectors.put(file, decode(proto)));
    return vectors;
  }

  static DeletionVector decode(DeletionVectorProto proto) {
    return new DeletionVector(
        proto.getPath(),
        proto.getOffset(),
        proto.getLength(),
        proto.getChecksum(),
        proto.getRowCount());
  }
}
