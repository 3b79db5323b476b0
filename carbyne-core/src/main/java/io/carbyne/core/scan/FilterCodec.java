package io.carbyne.core.scan;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.expr.ExprCodec;
import io.carbyne.core.manifest.BitmapMask;
import io.carbyne.core.manifest.Bitmaps;
import io.carbyne.core.proto.FilterProto;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.filter.Wildcards;
import io.carbyne.format.type.Value;
import java.util.List;

/** Converts filters to and from protobuf, for splits. */
public final class FilterCodec implements Filter.Visitor<FilterProto.Builder> {
  private FilterCodec() {}

  public static FilterProto encode(Filter filter) {
    return filter.accept(new FilterCodec()).build();
  }

  public static Filter decode(FilterProto proto) {
    List<Integer> ids = proto.getFieldIdsList();
    List<Value> values =
        proto.getValuesList().stream()
            .map(value -> requireNonNull(ExprCodec.decodeValue(value)))
            .toList();
    List<Filter> operands = proto.getOperandsList().stream().map(FilterCodec::decode).toList();
    boolean negated = proto.getNegated();
    return switch (proto.getKind()) {
      case TRUE -> Filter.Constant.TRUE;
      case FALSE -> Filter.Constant.FALSE;
      case UNKNOWN -> Filter.Constant.UNKNOWN;
      case AND -> new Filter.And(operands);
      case OR -> new Filter.Or(operands);
      case IS_NULL -> new Filter.IsNull(ids.get(0), negated);
      case COMPARE ->
          new Filter.Compare(ids.get(0), Operator.valueOf(proto.getOperator()), values.get(0));
      case IN -> new Filter.In(ids.get(0), values, negated);
      case LIKE ->
          new Filter.Like(
              ids.get(0),
              new Wildcards(
                  values.stream().map(part -> ((Value.Bytes) part).value()).toArray(byte[][]::new)),
              negated);
      case CONTAINS -> new Filter.Contains(ids.get(0), (Filter.In) operands.get(0), negated);
      case AT_KEY ->
          new Filter.AtKey(ids.get(0), ids.get(1), values.get(0), (Filter.Leaf) operands.get(0));
      case ROWS -> new Filter.Rows(new BitmapMask(Bitmaps.decode(proto.getRows()), !negated));
      case UNRECOGNIZED -> throw new IllegalArgumentException("an unknown kind of filter");
    };
  }

  private static FilterProto.Builder test(FilterProto.Kind kind, int fieldId, List<Value> values) {
    return FilterProto.newBuilder()
        .setKind(kind)
        .addFieldIds(fieldId)
        .addAllValues(values.stream().map(ExprCodec::encodeValue).toList());
  }

  private static FilterProto.Builder junction(FilterProto.Kind kind, Filter.Junction junction) {
    return FilterProto.newBuilder()
        .setKind(kind)
        .addAllOperands(junction.operands().stream().map(FilterCodec::encode).toList());
  }

  @Override
  public FilterProto.Builder constant(Filter.Constant constant) {
    return FilterProto.newBuilder()
        .setKind(
            switch (constant) {
              case TRUE -> FilterProto.Kind.TRUE;
              case FALSE -> FilterProto.Kind.FALSE;
              case UNKNOWN -> FilterProto.Kind.UNKNOWN;
            });
  }

  @Override
  public FilterProto.Builder and(Filter.And and) {
    return junction(FilterProto.Kind.AND, and);
  }

  @Override
  public FilterProto.Builder or(Filter.Or or) {
    return junction(FilterProto.Kind.OR, or);
  }

  @Override
  public FilterProto.Builder isNull(Filter.IsNull test) {
    return test(FilterProto.Kind.IS_NULL, test.columnId(), List.of()).setNegated(test.negated());
  }

  @Override
  public FilterProto.Builder compare(Filter.Compare test) {
    return test(FilterProto.Kind.COMPARE, test.columnId(), List.of(test.value()))
        .setOperator(test.operator().name());
  }

  @Override
  public FilterProto.Builder in(Filter.In test) {
    return test(FilterProto.Kind.IN, test.columnId(), test.values()).setNegated(test.negated());
  }

  @Override
  public FilterProto.Builder like(Filter.Like test) {
    return test(
            FilterProto.Kind.LIKE,
            test.columnId(),
            test.pattern().parts().stream().map(Value::of).toList())
        .setNegated(test.negated());
  }

  @Override
  public FilterProto.Builder contains(Filter.Contains test) {
    return test(FilterProto.Kind.CONTAINS, test.listId(), List.of())
        .addOperands(encode(test.members()))
        .setNegated(test.negated());
  }

  @Override
  public FilterProto.Builder atKey(Filter.AtKey test) {
    return test(FilterProto.Kind.AT_KEY, test.mapId(), List.of(test.key()))
        .addFieldIds(test.keyId())
        .addOperands(encode(test.test()));
  }

  @Override
  public FilterProto.Builder rows(Filter.Rows rows) {
    BitmapMask mask = (BitmapMask) rows.rows();
    return FilterProto.newBuilder()
        .setKind(FilterProto.Kind.ROWS)
        .setRows(Bitmaps.encode(mask.rows()))
        .setNegated(!mask.keep());
  }

  @Override
  public FilterProto.Builder joinKeys(Filter.JoinKeys test) {
    throw onlyAsObjects("a join's keys, which an engine shares by its own means");
  }

  @Override
  public FilterProto.Builder text(Filter.Text search) {
    throw onlyAsObjects("a text search, which is an object of its index provider");
  }

  private static CarbyneException onlyAsObjects(String what) {
    return new CarbyneException(
        ErrorCode.UNSUPPORTED,
        "A split has no protobuf form while it holds %s. Send it by Java's serialization."
            .formatted(what));
  }
}
