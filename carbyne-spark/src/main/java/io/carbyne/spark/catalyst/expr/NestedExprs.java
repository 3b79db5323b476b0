package io.carbyne.spark.catalyst.expr;

import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.NestedAccess;
import io.carbyne.format.type.Type;
import io.carbyne.spark.data.SparkTypes;
import io.carbyne.spark.data.SparkValues;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.ArrayContains;
import org.apache.spark.sql.catalyst.expressions.ArraysOverlap;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ElementAt;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetMapValue;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MapKeys;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.MapType;

/** Translates Catalyst's tests of a stored array or map against constants. */
final class NestedExprs {
  private NestedExprs() {}

  static Optional<Expr> of(Expression test, ExprTranslator translator) {
    boolean looksUp =
        test instanceof GetMapValue
            || (test instanceof ElementAt at
                && at.left().dataType() instanceof MapType
                && at.defaultValueOutOfBound().isEmpty());
    if (!looksUp && !(test instanceof ArrayContains) && !(test instanceof ArraysOverlap)) {
      return Optional.empty();
    }
    int side = test instanceof ArraysOverlap && test.children().head() instanceof Literal ? 1 : 0;
    Expr.Column list =
        translator.columns().apply(columnIn(test.children().apply(side))).orElse(null);
    if (list == null
        || !(test.children().apply(1 - side) instanceof Literal literal)
        || literal.value() == null) {
      return Optional.empty();
    }
    List<Expr> operands =
        Stream.concat(Stream.of(list), constants(literal, test instanceof ArraysOverlap)).toList();
    return looksUp
        ? Expr.Call.ifValid(
            NestedAccess.MAP_VALUE, Expr.Column.of(list.type().children().get(1)).type(), operands)
        : Expr.Call.ifValid(NestedAccess.CONTAINS_ANY, Type.BOOLEAN, operands);
  }

  /**
   * The literal or its elements. There are none if the core would not compare them as Spark does.
   */
  private static Stream<Expr> constants(Literal literal, boolean isArray) {
    DataType member = isArray ? ((ArrayType) literal.dataType()).elementType() : literal.dataType();
    Type type = SparkTypes.atomic(member).orElse(null);
    // Of these functions, arrays_overlap alone tells -0.0 from 0.0.
    if (type == null
        || SparkTypes.isCollated(member)
        || (isArray && (type.equals(Type.FLOAT) || type.equals(Type.DOUBLE)))) {
      return Stream.empty();
    } else if (!isArray) {
      return Stream.of(SparkValues.toConstant(literal.value(), type));
    }
    ArrayData elements = (ArrayData) literal.value();
    return IntStream.range(0, elements.numElements())
        .mapToObj(
            i ->
                SparkValues.toConstant(
                    elements.isNullAt(i) ? null : elements.get(i, member), type));
  }

  /** Sees through {@code map_keys}, and a widening of an array's integers. */
  private static Expression columnIn(Expression list) {
    if (list instanceof Cast cast
        && cast.child().dataType() instanceof ArrayType from
        && cast.dataType() instanceof ArrayType to
        && from.elementType() instanceof IntegralType
        && to.elementType() instanceof IntegralType
        && Cast.canUpCast(from.elementType(), to.elementType())) {
      return columnIn(cast.child());
    }
    return list instanceof MapKeys keys ? keys.child() : list;
  }
}
