package io.carbyne.spark.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.join.CollectedKeys;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.filter.Wildcards;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.spark.data.SparkTypes;
import io.carbyne.spark.data.SparkValues;
import io.carbyne.spark.text.TextMatchFunction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.UserDefinedScalarFunc;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Translates those of Spark's predicates that the scan decides exactly as Spark does. */
public record Predicates(Schema schema, @Nullable ScanSource searched) {
  /** For predicates that need no table, and so take no text search. */
  public Predicates(Schema schema) {
    this(schema, null);
  }

  public static Predicates of(ScanSource source) {
    return new Predicates(source.schema(), source);
  }

  private static final Map<String, Operator> OPERATORS =
      Arrays.stream(Operator.values())
          .collect(Collectors.toUnmodifiableMap(Operator::symbol, operator -> operator));

  public Optional<Filter> translate(Predicate predicate) {
    return translate(predicate.name(), List.of(predicate.children()));
  }

  /** The filter that all of them make together, if each can be translated. */
  public Optional<Filter> translateAll(Predicate[] predicates) {
    return all(List.of(predicates)).map(Filter::and);
  }

  /** A filter that passes at least the rows that a join's runtime filter does. */
  Optional<Filter> translateLoosely(Predicate predicate, Tasks tasks) {
    List<Expression> operands = List.of(predicate.children());
    if (!predicate.name().equals("IN") || operands.size() <= CollectedKeys.MAX_FOR_INDEX) {
      return translate(predicate);
    }
    return comparable(operands.get(0))
        .filter(field -> CollectedKeys.takes(field.type()))
        .flatMap(
            field ->
                values(field, operands.subList(1, operands.size()))
                    .map(keys -> CollectedKeys.of(keys).toFilter(field.id(), tasks)));
  }

  private Optional<Filter> translate(String name, List<Expression> operands) {
    return switch (name) {
      case "ALWAYS_TRUE" -> Optional.of(Filter.Constant.TRUE);
      case "ALWAYS_FALSE" -> Optional.of(Filter.Constant.FALSE);
      case "AND" -> all(operands).map(Filter::and);
      case "OR" -> all(operands).map(Filter::or);
      case "NOT" -> all(operands).map(only -> only.get(0).negate());
      case "IS_NULL", "IS_NOT_NULL" ->
          on(
              operands.get(0),
              f -> Optional.of(new Filter.IsNull(f.id(), name.equals("IS_NOT_NULL"))));
      case "BOOLEAN_EXPRESSION" ->
          operands.get(0) instanceof UserDefinedScalarFunc call
                  && !call.canonicalName().equals(EntryFunction.AT)
              ? translate(call)
              : on(
                  operands.get(0),
                  f -> Optional.of(new Filter.Compare(f.id(), Operator.EQUAL, Value.of(1))));
      default -> {
        Operator operator = OPERATORS.get(name);
        if ((operator != null || name.equals("<=>")) && operands.get(0) instanceof Literal<?>) {
          String mirrored = operator == null ? name : operator.mirrored().symbol();
          yield test(mirrored, operands.get(1), operands.subList(0, 1));
        }
        yield operands.isEmpty()
            ? Optional.empty()
            : test(name, operands.get(0), operands.subList(1, operands.size()));
      }
    };
  }

  private Optional<Filter> translate(UserDefinedScalarFunc call) {
    List<Expression> arguments = List.of(call.children());
    if (call.canonicalName().equals(LikeFunction.NAME)) {
      return translate(LikeFunction.NAME, arguments);
    } else if (call.canonicalName().equals(EntryFunction.HAS)) {
      return field(arguments.get(0))
          .flatMap(list -> EntryTests.has(list, arguments.subList(1, arguments.size())));
    }
    if (searched == null
        || !call.canonicalName().equals(TextMatchFunction.NAME)
        || !(arguments.get(0) instanceof Literal<?> query)) {
      return Optional.empty();
    }
    List<Integer> ids =
        arguments.stream()
            .skip(1)
            .flatMap(column -> field(column).stream())
            .map(Field::id)
            .toList();
    Filter.Text search =
        searched
            .table()
            .reader()
            .indexes()
            .parseText(searched.snapshot(), query.value().toString());
    // A subquery may have given a column's name to something else.
    return search.textColumns().equals(ids) ? Optional.of(search) : Optional.empty();
  }

  private Optional<List<Filter>> all(List<Expression> operands) {
    List<Filter> filters =
        operands.stream()
            .flatMap(e -> e instanceof Predicate p ? translate(p).stream() : Stream.empty())
            .toList();
    return filters.size() == operands.size() ? Optional.of(filters) : Optional.empty();
  }

  /** A test of the field that an expression names, or of what a map has under a key. */
  private Optional<Filter> on(Expression target, Function<Field, Optional<Filter>> test) {
    if (target instanceof UserDefinedScalarFunc call
        && call.canonicalName().equals(EntryFunction.AT)) {
      return field(call.children()[0]).flatMap(map -> EntryTests.at(map, call.children()[1], test));
    }
    return field(target).flatMap(test);
  }

  private Optional<Filter> test(String name, Expression column, List<Expression> literals) {
    return on(column, field -> test(name, field, literals));
  }

  private static Optional<Filter> test(String name, Field field, List<Expression> literals) {
    List<Value> values = isComparable(field) ? values(field, literals).orElse(null) : null;
    if (values == null) {
      return Optional.empty();
    }
    if (name.equals("IN")) {
      return Optional.of(
          literals.isEmpty()
              ? Filter.Constant.FALSE
              : Filter.in(field.id(), values, values.size() < literals.size()));
    }
    return literals.size() == 1 && values.size() == 1
        ? Optional.ofNullable(compare(name, field.id(), values.get(0)))
        : Optional.empty();
  }

  /** Those that are not null, if all the expressions are literals of the field's type. */
  static Optional<List<Value>> values(Field field, List<Expression> literals) {
    DataType type = SparkTypes.inQueries(field);
    List<Value> values = new ArrayList<>();
    for (Expression expression : literals) {
      if (!(expression instanceof Literal<?> literal) || !literal.dataType().equals(type)) {
        return Optional.empty();
      } else if (literal.value() != null) {
        values.add(SparkValues.toValue(literal.value(), field.type()));
      } else if (field.type().kind() == Kind.BINARY) {
        // Spark prints each predicate that is taken, and fails on a binary null.
        return Optional.empty();
      }
    }
    return Optional.of(values);
  }

  private static @Nullable Filter compare(String name, int id, Value value) {
    if (OPERATORS.containsKey(name)) {
      return new Filter.Compare(id, OPERATORS.get(name), value);
    } else if (name.equals("<=>")) {
      return Filter.and(
          List.of(new Filter.IsNull(id, true), new Filter.Compare(id, Operator.EQUAL, value)));
    }
    Wildcards pattern = value instanceof Value.Bytes text ? pattern(name, text.value()) : null;
    return pattern == null ? null : new Filter.Like(id, pattern, false);
  }

  private static @Nullable Wildcards pattern(String name, byte[] text) {
    byte[] any = {};
    return switch (name) {
      case "STARTS_WITH" -> new Wildcards(text, any);
      case "ENDS_WITH" -> new Wildcards(any, text);
      case "CONTAINS" -> new Wildcards(any, text, any);
      case LikeFunction.NAME -> Wildcards.parse(new String(text, UTF_8));
      default -> null;
    };
  }

  /** The field that an expression names, if Spark orders its values as Carbyne does. */
  Optional<Field> comparable(Expression expression) {
    return field(expression).filter(Predicates::isComparable);
  }

  static boolean isComparable(Field field) {
    return !field.type().isNested() && !field.isCollated();
  }

  /** The column, or the field inside structs, that an expression names. */
  Optional<Field> field(Expression expression) {
    if (!(expression instanceof NamedReference reference)) {
      return Optional.empty();
    }
    Optional<Field> field = Optional.empty();
    List<Field> candidates = schema.fields();
    for (String name : reference.fieldNames()) {
      field = candidates.stream().filter(f -> f.name().equalsIgnoreCase(name)).findFirst();
      candidates =
          field
              .map(Field::type)
              .filter(type -> type.kind() == Kind.STRUCT)
              .map(Type::children)
              .orElse(List.of());
    }
    return field;
  }
}
