package io.carbyne.hive;

import io.carbyne.core.expr.Comparison;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.Logic;
import io.carbyne.core.expr.ValueMatch;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeFieldDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.udf.UDFLike;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFBetween;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFBridge;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFIn;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPAnd;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPEqual;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPEqualOrGreaterThan;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPEqualOrLessThan;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPGreaterThan;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPLessThan;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNot;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNotEqual;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNotNull;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNull;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPOr;

/**
 * Translates the parts of Hive's predicate that the scan evaluates as Hive does.
 *
 * @param scan a scan without collations, since Hive has none
 */
record Predicates(ScanNode scan) {
  private static final Map<Class<?>, String> SYMBOLS =
      Map.of(
          GenericUDFOPEqual.class, "=",
          GenericUDFOPNotEqual.class, "<>",
          GenericUDFOPLessThan.class, "<",
          GenericUDFOPEqualOrLessThan.class, "<=",
          GenericUDFOPGreaterThan.class, ">",
          GenericUDFOPEqualOrGreaterThan.class, ">=");

  /**
   * Returns a condition that the scan can evaluate, and that is true for at least the rows that
   * match the predicate.
   */
  Expr loosely(ExprNodeDesc predicate) {
    return loosely(predicate, false);
  }

  /**
   * Negation is pushed down to the leaves first, since negating a weakened condition would lose
   * rows.
   */
  private Expr loosely(ExprNodeDesc predicate, boolean negated) {
    GenericUDF function =
        predicate instanceof ExprNodeGenericFuncDesc call ? call.getGenericUDF() : null;
    List<ExprNodeDesc> operands = predicate.getChildren();
    if (function instanceof GenericUDFOPNot) {
      return loosely(operands.get(0), !negated);
    } else if (function instanceof GenericUDFOPAnd || function instanceof GenericUDFOPOr) {
      List<Expr> parts = operands.stream().map(operand -> loosely(operand, negated)).toList();
      return (function instanceof GenericUDFOPAnd) != negated ? Logic.and(parts) : Logic.or(parts);
    }
    Optional<Expr> exact =
        function != null
            ? leaf(function, operands)
            : field(predicate)
                .filter(field -> field.type().kind() == Kind.BOOLEAN)
                .map(scan::column);
    // Hive's wildcards have not always matched a line break, so its NOT LIKE may keep more rows
    // than the scan's.
    return exact
        .filter(test -> !(negated && test.calls(ValueMatch.LIKE)))
        .map(test -> negated ? Logic.not(test) : test)
        .orElse(Expr.Constant.of(true));
  }

  private Optional<Expr> leaf(GenericUDF function, List<ExprNodeDesc> operands) {
    String symbol = SYMBOLS.get(function.getClass());
    if (symbol != null) {
      return compare(operands.get(0), symbol, operands.get(1));
    } else if (function instanceof GenericUDFOPNull || function instanceof GenericUDFOPNotNull) {
      return field(operands.get(0))
          .map(field -> Logic.isNull(scan.column(field)))
          .map(isNull -> function instanceof GenericUDFOPNull ? isNull : Logic.not(isNull));
    } else if (function instanceof GenericUDFIn) {
      return field(operands.get(0))
          .flatMap(field -> in(field, operands.subList(1, operands.size())));
    } else if (function instanceof GenericUDFBetween
        && operands.get(0) instanceof ExprNodeConstantDesc outside) {
      return compare(operands.get(1), ">=", operands.get(2))
          .flatMap(
              low ->
                  compare(operands.get(1), "<=", operands.get(3))
                      .map(high -> Logic.and(List.of(low, high))))
          .map(inside -> Boolean.TRUE.equals(outside.getValue()) ? Logic.not(inside) : inside);
    }
    return function instanceof GenericUDFBridge bridge
            && bridge.getUdfClassName().equals(UDFLike.class.getName())
        ? field(operands.get(0)).flatMap(field -> like(field, operands.get(1)))
        : Optional.empty();
  }

  /** The column may be on either side. */
  private Optional<Expr> compare(ExprNodeDesc left, String symbol, ExprNodeDesc right) {
    boolean ordered = !symbol.equals("=") && !symbol.equals("<>");
    boolean columnFirst = right instanceof ExprNodeConstantDesc;
    return field(columnFirst ? left : right)
        .flatMap(
            field -> {
              Expr column = scan.column(field);
              return Constants.toValue(field, columnFirst ? right : left, ordered)
                  .<Expr>map(value -> new Expr.Constant(value, column.type()))
                  .map(value -> columnFirst ? List.of(column, value) : List.of(value, column));
            })
        .flatMap(sides -> Comparison.bySymbol(symbol, sides));
  }

  private Optional<Expr> in(Field field, List<ExprNodeDesc> constants) {
    List<Value> values =
        constants.stream()
            .flatMap(constant -> Constants.toValue(field, constant, false).stream())
            .toList();
    return values.size() == constants.size()
        ? Optional.of(ValueMatch.in(scan.column(field), values))
        : Optional.empty();
  }

  private Optional<Expr> like(Field field, ExprNodeDesc pattern) {
    return Constants.isText(field)
            && pattern instanceof ExprNodeConstantDesc constant
            && constant.getValue() instanceof String text
            && !text.contains("\\")
        ? ValueMatch.like(scan.column(field), text)
        : Optional.empty();
  }

  /** The column, or the field inside structs, that an expression names. */
  private Optional<Field> field(ExprNodeDesc expression) {
    if (expression instanceof ExprNodeFieldDesc member) {
      return field(member.getDesc())
          .filter(parent -> parent.type().kind() == Kind.STRUCT)
          .flatMap(parent -> named(parent.type().children(), member.getFieldName()));
    }
    return expression instanceof ExprNodeColumnDesc column
        ? named(scan.schema().fields(), column.getColumn())
        : Optional.empty();
  }

  private static Optional<Field> named(List<Field> fields, String name) {
    return fields.stream().filter(field -> field.name().equalsIgnoreCase(name)).findFirst();
  }
}
