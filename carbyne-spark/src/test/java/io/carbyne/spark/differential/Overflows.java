package io.carbyne.spark.differential;

import java.util.ArrayList;
import java.util.List;

/**
 * Queries whose arithmetic overflows or divides by zero, or would but for a guard. Each needs every
 * value that it computes, and the terms of a sum share their sign, so no plan avoids the error.
 */
record Overflows(Dice dice, Conditions conditions) {
  private static final String MAX_DECIMAL = "9".repeat(38) + "BD";

  private static final List<String> MEASURES =
      List.of(
          // In a row.
          "sum(id * 4611686018427387904L)",
          "max(int(id) + 2147483640)",
          "sum(tinyint(id + 100))",
          "max(CAST(id AS decimal(2,1)))",
          "sum(100 div (grade - 3))",
          // In the sum.
          "sum(9223372036854775807L - id)",
          "sum(%s - id)".formatted(MAX_DECIMAL),
          "avg(%s - id)".formatted(MAX_DECIMAL),
          // In the steps after the aggregate.
          "count(*) * 9223372036854775807L",
          "tinyint(sum(id))",
          "max(id) div (count(id) - count(*))",
          // Guarded.
          "sum(IF(grade = 3, 0, 100 div (grade - 3)))",
          "sum(100 div (grade - 3)) FILTER (WHERE grade <> 3)",
          "try_sum(9223372036854775807L - id)",
          "max(try_multiply(id, 4611686018427387904L))");

  List<Query> all(Source source) {
    List<String> queries = new ArrayList<>();
    for (String measure : MEASURES) {
      queries.add(
          Queries.groupBy(
              from(source), dice.oneIn(2) ? List.of() : List.of("grade"), List.of(measure)));
    }
    queries.add(Queries.groupBy(from(source), List.of("grade * 1000000000"), List.of("count(*)")));
    queries.add(
        "SELECT sum(n * 9223372036854775807L) FROM (SELECT count(*) AS n FROM %s GROUP BY grade)"
            .formatted(from(source)));
    queries.add(
        "SELECT id, id * 4611686018427387904L FROM %s WHERE %s"
            .formatted(source.sql(), conditions.fewIds(source.state(), 20)));
    return queries.stream()
        .map(sql -> new Query("overflow", sql, Query.Settled.ROWS_OR_ERROR))
        .toList();
  }

  private String from(Source source) {
    return source.sql()
        + dice.pick(
            "",
            " WHERE grade <> 3",
            " WHERE hash(id) % 2 = 0",
            " WHERE " + conditions.fewIds(source.state(), 300));
  }
}
