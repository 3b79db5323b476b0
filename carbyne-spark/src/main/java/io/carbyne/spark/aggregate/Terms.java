package io.carbyne.spark.aggregate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.core.expr.ExactTypes;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.Operation;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.spark.data.NewFields;
import io.carbyne.spark.data.Scala;
import io.carbyne.spark.data.SparkValues;
import io.carbyne.spark.read.LikeFunction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Contains;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.EndsWith;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IntegralDivide;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.StartsWith;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** Translates those of Catalyst's expressions that the core works out exactly as Spark does. */
final class Terms {
  /** Every branch of a term is worked out for every row, so a larger one would not pay. */
  private static final int MAX_NODES = 400;

  private static final int MAX_DEPTH = 40;

  private static final Map<Class<?>, Operation> OPERATIONS =
      Map.ofEntries(
          Map.entry(Add.class, Operation.ADD),
          Map.entry(Subtract.class, Operation.SUBTRACT),
          Map.entry(Multiply.class, Operation.MULTIPLY),
          Map.entry(Divide.class, Operation.DIVIDE),
          Map.entry(IntegralDivide.class, Operation.QUOTIENT),
          Map.entry(Remainder.class, Operation.REMAINDER),
          Map.entry(Abs.class, Operation.ABS),
          Map.entry(EqualTo.class, Operation.EQUAL),
          Map.entry(LessThan.class, Operation.LESS),
          Map.entry(LessThanOrEqual.class, Operation.LESS_OR_EQUAL),
          Map.entry(GreaterThan.class, Operation.GREATER),
          Map.entry(GreaterThanOrEqual.class, Operation.GREATER_OR_EQUAL),
          Map.entry(IsNull.class, Operation.IS_NULL),
          Map.entry(Not.class, Operation.NOT),
          Map.entry(And.class, Operation.AND),
          Map.entry(Or.class, Operation.OR),
          Map.entry(If.class, Operation.CASE),
          Map.entry(CaseWhen.class, Operation.CASE),
          Map.entry(Coalesce.class, Operation.COALESCE));

  private final Map<ExprId, Field> columns = new HashMap<>();
  private int nodesLeft;

  /** The attributes are those of a relation with this schema. */
  Terms(Schema schema, List<? extends Attribute> attributes) {
    Map<String, Field> byName = new HashMap<>();
    schema.fields().forEach(field -> byName.put(field.name(), field));
    attributes.stream()
        .filter(column -> byName.containsKey(column.name()))
        .forEach(column -> columns.put(column.exprId(), byName.get(column.name())));
  }

  Optional<Expr> of(Expression expression) {
    nodesLeft = MAX_NODES;
    return Optional.ofNullable(term(expression, 0));
  }

  /** The column, or the field inside structs, that an expression names. */
  @Nullable Field field(Expression expression) {
    if (expression instanceof GetStructField get) {
      Field struct = field(get.child());
      // By name, since Spark may have pruned the struct's other fields.
      String name = get.childSchema().fields()[get.ordinal()].name();
      return struct == null
          ? null
          : struct.type().children().stream()
              .filter(child -> child.name().equalsIgnoreCase(name))
              .findFirst()
              .orElse(null);
    }
    return expression instanceof Attribute column ? columns.get(column.exprId()) : null;
  }

  /** Null unless it is an atomic type that tables hold. */
  static @Nullable Type type(DataType type) {
    if (type instanceof DecimalType decimal) {
      return decimal.scale() < 0 ? null : Type.decimal(decimal.precision(), decimal.scale());
    }
    return type instanceof StringType ? Type.STRING : NewFields.PLAIN.get(type);
  }

  static boolean isCollated(Expression expression) {
    return expression.dataType() instanceof StringType text && !text.isUTF8BinaryCollation();
  }

  private @Nullable Expr term(Expression expression, int depth) {
    Type type = type(expression.dataType());
    if (type == null || depth > MAX_DEPTH || --nodesLeft < 0) {
      return null;
    }
    Field field = field(expression);
    if (field != null) {
      return new Expr.Column(field.id(), type);
    } else if (expression instanceof Literal literal) {
      return constant(literal.value(), type);
    } else if (expression instanceof In in) {
      return Scala.list(in.list()).stream().allMatch(Literal.class::isInstance)
          ? members(
              in.value(),
              Scala.list(in.list()).stream().map(item -> item.eval(null)).toList(),
              depth)
          : null;
    } else if (expression instanceof InSet in) {
      return members(in.child(), Scala.list(in.hset()), depth);
    }
    List<Expr> operands = new ArrayList<>();
    for (Expression child : Scala.list(expression.children())) {
      Expr operand = isCollated(child) ? null : term(child, depth + 1);
      if (operand == null) {
        return null;
      }
      operands.add(operand);
    }
    Operation operation = OPERATIONS.get(expression.getClass());
    return operation == null
        ? spelledOtherwise(expression, type, operands)
        : call(operation, type, operands);
  }

  private static Expr constant(@Nullable Object value, Type type) {
    return new Expr.Constant(value == null ? null : SparkValues.toValue(value, type), type);
  }

  private static @Nullable Expr call(Operation operation, Type type, List<Expr> operands) {
    Type first = operands.get(0).type();
    Type last = operands.get(operands.size() - 1).type();
    boolean fits =
        switch (operation) {
          case ADD, SUBTRACT, MULTIPLY, DIVIDE, ABS ->
              isNumber(type) && isNumber(first) && isNumber(last);
          case QUOTIENT, REMAINDER -> isInteger(first) && isInteger(last);
          case EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> first.equals(last);
          default -> true;
        };
    if (operation == Operation.CASE && operands.size() % 2 == 0) {
      operands.add(constant(null, type));
    }
    return fits ? new Expr.Call(operation, type, operands) : null;
  }

  private static @Nullable Expr spelledOtherwise(
      Expression expression, Type type, List<Expr> operands) {
    if (operands.isEmpty()) {
      return null;
    }
    Expr first = operands.get(0);
    if (expression instanceof IsNotNull) {
      return Expr.Call.of(Operation.NOT, type, Expr.Call.of(Operation.IS_NULL, type, first));
    } else if (expression instanceof EqualNullSafe && first.type().equals(operands.get(1).type())) {
      Expr[] nulls =
          operands.stream()
              .map(side -> Expr.Call.of(Operation.IS_NULL, type, side))
              .toArray(Expr[]::new);
      return Expr.Call.of(
          Operation.COALESCE,
          type,
          new Expr.Call(Operation.EQUAL, type, operands),
          Expr.Call.of(Operation.AND, type, nulls));
    } else if (expression instanceof UnaryMinus && isNumber(type)) {
      Expr minusOne = ExactTypes.isExact(type) ? constant(-1, Type.TINYINT) : constant(-1.0, type);
      return Expr.Call.of(Operation.MULTIPLY, type, first, minusOne);
    } else if (expression instanceof Cast && casts(first.type(), type)) {
      return Expr.Call.of(Operation.CAST, type, first);
    } else if (first.type().equals(Type.STRING)
        && operands.size() == 2
        && operands.get(1) instanceof Expr.Constant text
        && text.value() instanceof Value.Bytes bytes) {
      return like(expression, first, bytes);
    }
    return TimeTerms.of(expression, operands);
  }

  private static boolean casts(Type from, Type to) {
    return (ExactTypes.isExact(from) || from.equals(Type.BOOLEAN))
        ? isNumber(to) && !(from.kind() == Kind.DECIMAL && to.equals(Type.FLOAT))
        : from.equals(Type.FLOAT) && to.equals(Type.DOUBLE);
  }

  private static @Nullable Expr like(Expression expression, Expr input, Value.Bytes text) {
    Value any = Value.of("");
    List<Value> parts;
    if (expression instanceof StartsWith) {
      parts = List.of(text, any);
    } else if (expression instanceof EndsWith) {
      parts = List.of(any, text);
    } else if (expression instanceof Contains) {
      parts = List.of(any, text, any);
    } else if (expression instanceof Like like
        && LikeFunction.takes(new String(text.value(), UTF_8), like.escapeChar())) {
      parts = Arrays.stream(new String(text.value(), UTF_8).split("%", -1)).map(Value::of).toList();
    } else {
      return null;
    }
    Stream<Expr> constants = parts.stream().map(part -> new Expr.Constant(part, Type.STRING));
    return new Expr.Call(
        Operation.LIKE, Type.BOOLEAN, Stream.concat(Stream.of(input), constants).toList());
  }

  private @Nullable Expr members(
      Expression value, List<? extends @Nullable Object> items, int depth) {
    Expr input = isCollated(value) || items.isEmpty() ? null : term(value, depth + 1);
    // Spark's sets tell -0.0 from 0.0, where its lists do not.
    if (input == null || (isNumber(input.type()) && !ExactTypes.isExact(input.type()))) {
      return null;
    }
    Stream<Expr> present =
        items.stream().filter(Objects::nonNull).map(item -> constant(item, input.type()));
    Expr in =
        new Expr.Call(
            Operation.IN, Type.BOOLEAN, Stream.concat(Stream.of(input), present).toList());
    return items.stream().anyMatch(Objects::isNull)
        ? Expr.Call.of(Operation.OR, Type.BOOLEAN, in, constant(null, Type.BOOLEAN))
        : in;
  }

  private static boolean isNumber(Type type) {
    return ExactTypes.isExact(type) || type.equals(Type.FLOAT) || type.equals(Type.DOUBLE);
  }

  private static boolean isInteger(Type type) {
    return ExactTypes.isExact(type) && type.kind() != Kind.DECIMAL;
  }
}
