package io.carbyne.core.log;

import io.carbyne.core.meta.StreamMark;
import io.carbyne.core.proto.StreamProto;

/** Converts a stream's mark to and from its stored form. */
final class StreamCodec {
  private StreamCodec() {}

  static StreamProto encode(StreamMark mark) {
    StreamProto.Builder proto =
        StreamProto.newBuilder()
            .setName(mark.name())
            .setCheckpoint(mark.checkpoint())
            .setGeneration(mark.generation())
            .setSource(mark.source())
            .setRowCount(mark.rows());
    StreamMark.Epoch last = mark.last();
    if (last != null) {
      proto
          .setQueryId(last.queryId())
          .setEpoch(last.number())
          .setInputChecksum(last.inputChecksum());
    }
    return proto.build();
  }

  static StreamMark decode(StreamProto proto) {
    StreamMark.Epoch last =
        proto.getQueryId().isEmpty()
            ? null
            : new StreamMark.Epoch(proto.getQueryId(), proto.getEpoch(), proto.getInputChecksum());
    return new StreamMark(
        proto.getName(),
        proto.getCheckpoint(),
        proto.getGeneration(),
        proto.getSource(),
        last,
        proto.getRowCount());
  }
}
