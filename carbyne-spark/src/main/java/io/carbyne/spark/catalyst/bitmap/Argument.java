package io.carbyne.spark.catalyst.bitmap;

import io.carbyne.format.CarbyneException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import scala.Option;

/**
 * The argument types of bitmap functions. They are checked here, because Spark's implicit cast
 * would round 1.5 to an id.
 */
enum Argument {
  BITMAP("a bitmap"),
  ID("an integer"),
  IDS("an array of integers");

  private final String words;

  Argument(String words) {
    this.words = words;
  }

  DataType type() {
    return switch (this) {
      case BITMAP -> DataTypes.BinaryType;
      case ID -> DataTypes.LongType;
      case IDS -> new ArrayType(DataTypes.LongType, true);
    };
  }

  private boolean accepts(DataType given) {
    return given.equals(DataTypes.NullType)
        || switch (this) {
          case BITMAP -> given.equals(DataTypes.BinaryType);
          case ID -> given instanceof IntegralType;
          case IDS -> given instanceof ArrayType array && ID.accepts(array.elementType());
        };
  }

  /** Checks the arguments, and casts them to the types that the function works with. */
  static List<Expression> check(String function, List<Argument> wanted, List<Expression> given) {
    if (given.size() != wanted.size()
        || !IntStream.range(0, given.size())
            .allMatch(i -> wanted.get(i).accepts(given.get(i).dataType()))) {
      throw CarbyneException.invalid(
          "%s takes %s, and was given (%s). Cast ids to BIGINT, and make bitmaps with bitmap_agg or bitmap_from_array.",
          function,
          wanted.stream().map(argument -> argument.words).collect(Collectors.joining(" and ")),
          given.stream()
              .map(argument -> argument.dataType().sql())
              .collect(Collectors.joining(", ")));
    }
    return IntStream.range(0, given.size())
        .mapToObj(i -> wanted.get(i).cast(given.get(i)))
        .toList();
  }

  private Expression cast(Expression given) {
    return given.dataType().sameType(type()) ? given : new Cast(given, type(), Option.empty());
  }
}
