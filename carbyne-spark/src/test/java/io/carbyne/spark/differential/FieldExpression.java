package io.carbyne.spark.differential;

import io.carbyne.format.type.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A key, a measure or a condition over one field, which it follows through renames. In the pattern,
 * {@code @} stands for the field. No result of one depends on the order of the rows.
 */
record FieldExpression(String pattern, int fieldId) {
  private static final int MAX_SUMMED_DIGITS = 24;

  static List<String> keys(Column column) {
    return switch (column.kind()) {
      case TINYINT, SMALLINT, INT, BIGINT -> List.of("@", "@", "@ % 7", "@ div 1000");
      case DECIMAL, FLOAT, DOUBLE -> List.of("@", "@", "@ > 0");
      case STRING, VARCHAR -> List.of("@", "@", "@", "upper(@)", "length(@)");
      case DATE -> List.of("@", "year(@)", "trunc(@, 'MM')", "weekofyear(@)");
      case TIMESTAMP, TIMESTAMP_NTZ ->
          List.of(
              "@",
              "date_trunc('hour', @)",
              "date_trunc('day', @)",
              "date_trunc('month', @)",
              "to_date(@)",
              "hour(@)");
      default -> List.of("@");
    };
  }

  static List<String> measures(Column column) {
    List<String> measures = new ArrayList<>(List.of("count(@)", "count(DISTINCT @)"));
    if (!column.field().isCollated()) {
      measures.addAll(List.of("min(@)", "max(@)"));
    }
    boolean small =
        column.is(Kind.TINYINT, Kind.SMALLINT, Kind.INT)
            || Set.of(RandomFields.ID, RandomFields.REF).contains(column.sql());
    if (small || (column.is(Kind.DECIMAL) && column.type().precision() <= MAX_SUMMED_DIGITS)) {
      measures.addAll(
          List.of("sum(@)", "avg(@)", "sum(DISTINCT @)", "sum(@ * 3L)", "sum(IF(@ > 0, @, 0))"));
    }
    if (column.isInteger()) {
      measures.addAll(
          List.of("sum(CAST(@ AS decimal(20,0)))", "sum(double(@ % 1000))", "bitmap_agg(@)"));
    }
    return measures;
  }

  static List<String> conditions(Column column) {
    return column.isNumber() ? List.of("@ IS NOT NULL", "@ > 0") : List.of("@ IS NOT NULL");
  }

  static FieldExpression draw(Dice dice, Column column, Function<Column, List<String>> patterns) {
    return new FieldExpression(dice.pick(patterns.apply(column)), column.id());
  }

  /** Its SQL, unless the field has been widened to a type that the pattern does not suit. */
  Stream<String> sql(State state, Function<Column, List<String>> patterns) {
    Column column = state.column(fieldId);
    return patterns.apply(column).contains(pattern) ? Stream.of(column.in(pattern)) : Stream.of();
  }
}
