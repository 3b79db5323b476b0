package io.carbyne.core.preaggregate;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.carbyne.core.expr.Aggregation;
import io.carbyne.core.expr.ExprCodec;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.proto.PreAggregateProto;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.type.Schema;

/** Converts definitions to and from the bytes in the log. */
final class PreAggregateCodec {
  private PreAggregateCodec() {}

  static ByteString encode(PreAggregate definition) {
    return ExprCodec.encode(definition.aggregation()).toByteString();
  }

  static PreAggregate decode(DataMap dataMap, Schema schema) {
    PreAggregate stored = parse(dataMap);
    try {
      return stored.under(schema.byId());
    } catch (RuntimeException e) {
      throw new CarbyneException(
          ErrorCode.CORRUPT,
          "The %s does not fit the table's columns. Drop it, and create it again."
              .formatted(dataMap),
          e);
    }
  }

  private static PreAggregate parse(DataMap dataMap) {
    try {
      Aggregation stored = ExprCodec.decode(PreAggregateProto.parseFrom(dataMap.specification()));
      return new PreAggregate(stored.conditions(), stored.keys(), stored.measures());
    } catch (InvalidProtocolBufferException | RuntimeException e) {
      // The log's checksum matched, so the bytes are not damaged and a later release must have
      // written them.
      throw new CarbyneException(
          ErrorCode.FORMAT_TOO_NEW,
          "The %s uses something that this release does not know (%s). Upgrade, or drop it."
              .formatted(dataMap, e.getMessage()),
          e);
    }
  }
}
