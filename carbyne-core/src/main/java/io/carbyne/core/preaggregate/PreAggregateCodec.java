package io.carbyne.core.preaggregate;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.carbyne.core.exec.Measure;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.Operation;
import io.carbyne.core.expr.TimeFunction;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.proto.MeasureProto;
import io.carbyne.core.proto.PreAggregateProto;
import io.carbyne.core.proto.TermProto;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.file.StatisticsCodec;
import io.carbyne.format.filter.Statistics;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.time.ZoneId;
import java.util.List;

/** Definitions to and from the bytes in the log. */
final class PreAggregateCodec {
  private PreAggregateCodec() {}

  static ByteString encode(PreAggregate definition) {
    PreAggregateProto.Builder proto = PreAggregateProto.newBuilder();
    definition.conditions().forEach(condition -> proto.addConditions(encode(condition)));
    definition.keys().forEach(key -> proto.addKeys(encode(key)));
    for (Measure measure : definition.measures()) {
      proto.addMeasures(
          MeasureProto.newBuilder()
              .setReduction(measure.reduction().name())
              .setInput(encode(measure.input())));
    }
    return proto.build().toByteString();
  }

  private static TermProto encode(Expr term) {
    Type type = term.type();
    TermProto.Builder proto =
        TermProto.newBuilder()
            .setKind(type.kind().name())
            .setPrecision(type.precision())
            .setScale(type.scale());
    term.operands().forEach(operand -> proto.addOperands(encode(operand)));
    if (term instanceof Expr.Column column) {
      proto.setFieldId(column.fieldId());
    } else if (term instanceof Expr.Constant constant) {
      Value value = constant.value();
      proto.setConstant(
          StatisticsCodec.encode(value == null ? Statistics.EMPTY : Statistics.constant(1, value)));
    } else if (term instanceof Expr.Time time) {
      proto.setTimeFunction(time.function().name()).setZone(time.zone().getId());
    } else {
      proto.setOperation(((Expr.Call) term).operation().name());
    }
    return proto.build();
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
      PreAggregateProto proto = PreAggregateProto.parseFrom(dataMap.specification());
      return new PreAggregate(
          decode(proto.getConditionsList()),
          decode(proto.getKeysList()),
          proto.getMeasuresList().stream()
              .map(
                  measure ->
                      new Measure(
                          Measure.Reduction.valueOf(measure.getReduction()),
                          decode(measure.getInput())))
              .toList());
    } catch (InvalidProtocolBufferException | RuntimeException e) {
      // The log's checksum has held, so the bytes are as a writer meant them.
      throw new CarbyneException(
          ErrorCode.FORMAT_TOO_NEW,
          "The %s uses something that this release does not know (%s). Upgrade, or drop it."
              .formatted(dataMap, e.getMessage()),
          e);
    }
  }

  private static List<Expr> decode(List<TermProto> protos) {
    return protos.stream().map(PreAggregateCodec::decode).toList();
  }

  private static Expr decode(TermProto proto) {
    Type type =
        new Type(Kind.valueOf(proto.getKind()), proto.getPrecision(), proto.getScale(), List.of());
    List<Expr> operands = decode(proto.getOperandsList());
    return switch (proto.getFormCase()) {
      case FIELD_ID -> new Expr.Column(proto.getFieldId(), type);
      case CONSTANT -> new Expr.Constant(StatisticsCodec.decode(proto.getConstant()).min(), type);
      case OPERATION -> new Expr.Call(Operation.valueOf(proto.getOperation()), type, operands);
      case TIME_FUNCTION ->
          new Expr.Time(
              TimeFunction.valueOf(proto.getTimeFunction()),
              operands.get(0),
              ZoneId.of(proto.getZone()));
      case FORM_NOT_SET -> throw new IllegalArgumentException("a form of term");
    };
  }
}
