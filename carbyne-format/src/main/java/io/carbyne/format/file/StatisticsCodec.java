package io.carbyne.format.file;

import com.google.protobuf.ByteString;
import io.carbyne.format.filter.Statistics;
import io.carbyne.format.proto.StatisticsProto;
import io.carbyne.format.type.Layout;
import io.carbyne.format.type.Value;
import io.carbyne.format.type.WideDecimals;

/** Converts statistics to and from their stored form. */
public final class StatisticsCodec {
  private StatisticsCodec() {}

  public static StatisticsProto encode(Statistics statistics) {
    StatisticsProto.Builder proto =
        StatisticsProto.newBuilder()
            .setValueCount(statistics.valueCount())
            .setNullCount(statistics.nullCount())
            .setPlainBytes(statistics.plainBytes())
            .setMinInexact(statistics.min() != null && !statistics.minExact())
            .setMaxInexact(statistics.max() != null && !statistics.maxExact());
    Value min = statistics.min();
    Value max = statistics.max();
    if (min != null) {
      min.match(
          proto::setMinWhole,
          proto::setMinReal,
          bytes -> proto.setMinBytes(ByteString.copyFrom(bytes)));
    }
    if (max != null) {
      max.match(
          proto::setMaxWhole,
          proto::setMaxReal,
          bytes -> proto.setMaxBytes(ByteString.copyFrom(bytes)));
    }
    return proto.build();
  }

  /** Whether the counts are possible, and the bounds are values of a field with this layout. */
  public static boolean fits(StatisticsProto proto, Layout layout) {
    boolean integral = proto.hasMinWhole() || proto.hasMaxWhole();
    boolean real = proto.hasMinReal() || proto.hasMaxReal();
    boolean bytes = proto.hasMinBytes() || proto.hasMaxBytes();
    boolean boundsFit =
        switch (layout) {
          case INTEGRAL -> !real && !bytes;
          case FLOAT_BITS, DOUBLE_BITS -> !integral && !bytes;
          case BYTES -> !integral && !real;
          case WIDE_DECIMAL ->
              !integral
                  && !real
                  && (!proto.hasMinBytes() || proto.getMinBytes().size() == WideDecimals.BYTES)
                  && (!proto.hasMaxBytes() || proto.getMaxBytes().size() == WideDecimals.BYTES);
          case LIST, STRUCT -> !integral && !real && !bytes;
        };
    return boundsFit
        && proto.getNullCount() >= 0
        && proto.getNullCount() <= proto.getValueCount()
        && proto.getPlainBytes() >= 0;
  }

  public static Statistics decode(StatisticsProto proto) {
    Value min =
        switch (proto.getMinCase()) {
          case MIN_WHOLE -> Value.of(proto.getMinWhole());
          case MIN_REAL -> Value.of(proto.getMinReal());
          case MIN_BYTES -> Value.of(proto.getMinBytes().toByteArray());
          case MIN_NOT_SET -> null;
        };
    Value max =
        switch (proto.getMaxCase()) {
          case MAX_WHOLE -> Value.of(proto.getMaxWhole());
          case MAX_REAL -> Value.of(proto.getMaxReal());
          case MAX_BYTES -> Value.of(proto.getMaxBytes().toByteArray());
          case MAX_NOT_SET -> null;
        };
    return new Statistics(
        proto.getValueCount(),
        proto.getNullCount(),
        proto.getPlainBytes(),
        min,
        min != null && !proto.getMinInexact(),
        max,
        max != null && !proto.getMaxInexact());
  }
}
