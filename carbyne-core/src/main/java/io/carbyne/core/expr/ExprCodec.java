package io.carbyne.core.expr;

import com.google.protobuf.InvalidProtocolBufferException;
import io.carbyne.core.proto.ExprProto;
import io.carbyne.core.proto.MeasureProto;
import io.carbyne.core.proto.PreAggregateProto;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.file.StatisticsCodec;
import io.carbyne.format.filter.Statistics;
import io.carbyne.format.proto.StatisticsProto;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Expressions and aggregations to and from protobuf, for the log and for splits. */
public final class ExprCodec {
  private ExprCodec() {}

  public static PreAggregateProto encode(Aggregation aggregation) {
    PreAggregateProto.Builder proto =
        PreAggregateProto.newBuilder()
            .addAllConditions(encode(aggregation.conditions()))
            .addAllKeys(encode(aggregation.keys()));
    for (Measure measure : aggregation.measures()) {
      proto.addMeasures(
          MeasureProto.newBuilder()
              .setReduction(measure.reduction().name())
              .setInput(encode(measure.input())));
    }
    return proto.build();
  }

  public static List<ExprProto> encode(List<? extends Expr> exprs) {
    return exprs.stream().map(ExprCodec::encode).toList();
  }

  public static ExprProto encode(Expr expr) {
    Type type = expr.type();
    ExprProto.Builder proto =
        ExprProto.newBuilder()
            .setKind(type.kind().name())
            .setPrecision(type.precision())
            .setScale(type.scale())
            .addAllOperands(encode(expr.operands()));
    return expr.accept(
            new Expr.Visitor<ExprProto.Builder>() {
              @Override
              public ExprProto.Builder column(Expr.Column column) {
                return proto.setSlot(column.slot());
              }

              @Override
              public ExprProto.Builder constant(Expr.Constant constant) {
                return proto.setConstant(encodeValue(constant.value()));
              }

              @Override
              public ExprProto.Builder call(Expr.Call call) {
                return proto.setFunction(call.function().name());
              }

              @Override
              public ExprProto.Builder time(Expr.Time time) {
                return proto.setTimeFunction(time.function().name()).setZone(time.zone().getId());
              }
            })
        .build();
  }

  /** A value is stored as the statistics of one row that has it. */
  public static StatisticsProto encodeValue(@Nullable Value value) {
    return StatisticsCodec.encode(value == null ? Statistics.EMPTY : Statistics.constant(1, value));
  }

  public static @Nullable Value decodeValue(StatisticsProto proto) {
    return StatisticsCodec.decode(proto).min();
  }

  /** Throws {@link IllegalArgumentException} for a name that this release does not know. */
  public static Aggregation decode(PreAggregateProto proto) {
    return new Aggregation(
        decode(proto.getConditionsList()),
        decode(proto.getKeysList()),
        proto.getMeasuresList().stream()
            .map(
                measure ->
                    new Measure(
                        Measure.Reduction.valueOf(measure.getReduction()),
                        decode(measure.getInput())))
            .toList());
  }

  public static List<Expr> decode(List<ExprProto> protos) {
    return protos.stream().map(ExprCodec::decode).toList();
  }

  public static Expr decode(ExprProto proto) {
    Type type =
        new Type(Kind.valueOf(proto.getKind()), proto.getPrecision(), proto.getScale(), List.of());
    List<Expr> operands = decode(proto.getOperandsList());
    return switch (proto.getFormCase()) {
      case SLOT -> new Expr.Column(proto.getSlot(), type);
      case CONSTANT -> new Expr.Constant(decodeValue(proto.getConstant()), type);
      case FUNCTION ->
          new Expr.Call(
              Functions.byName(proto.getFunction())
                  .orElseThrow(
                      () -> new IllegalArgumentException("the function " + proto.getFunction())),
              type,
              operands);
      case TIME_FUNCTION ->
          new Expr.Time(
              TimeFunction.valueOf(proto.getTimeFunction()),
              operands.get(0),
              ZoneId.of(proto.getZone()));
      case FORM_NOT_SET -> throw new IllegalArgumentException("a form of expression");
    };
  }

  /** For an engine that sends expressions to its workers. */
  public static byte[] toBytes(Expr expr) {
    return encode(expr).toByteArray();
  }

  public static Expr fromBytes(byte[] bytes) {
    try {
      return decode(ExprProto.parseFrom(bytes));
    } catch (InvalidProtocolBufferException e) {
      throw new CarbyneException(
          ErrorCode.CORRUPT,
          "The bytes of an expression cannot be read. Check that every process runs the same release of Carbyne.",
          e);
    }
  }
}
