package io.carbyne.spark.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.spark.testing.SparkCells;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Numbers the queries of one seed, and runs each on Carbyne's tables and on plain rows. A wrong
 * answer changes no table, so the history goes on, and the failures are reported at its end.
 */
final class Checker {
  private static final int MAX_FAILURES = 10;

  private final long seed;
  private final Twins twins;
  private final Tally tally;
  private final List<Integer> chosen;
  private final List<AssertionError> failures = new ArrayList<>();
  private int number;

  /** Only the queries with the chosen numbers run, or all if none is chosen. */
  Checker(long seed, Twins twins, Tally tally, List<Integer> chosen) {
    this.seed = seed;
    this.twins = twins;
    this.tally = tally;
    this.chosen = chosen;
  }

  /** Whether the rest of the history can be left out. */
  boolean isDone() {
    return failures.size() >= MAX_FAILURES
        || (!chosen.isEmpty() && chosen.stream().allMatch(wanted -> wanted <= number));
  }

  /** Returns the rules that fired. */
  List<Marker> check(Query query) {
    number++;
    if (!chosen.isEmpty() && !chosen.contains(number)) {
      return List.of();
    }
    Dataset<Row> actual = null;
    try {
      Dataset<Row> expected = twins.plain(query.sql());
      Optional<List<Object>> expectedRows = rowsUnlessOverflow(expected);
      if (expectedRows.isEmpty() && query.settled() != Query.Settled.ROWS_OR_ERROR) {
        // Whether the row that overflows is ever looked at depends on the plan.
        tally.overflow();
        return List.of();
      }
      actual = twins.ours(query.sql());
      assertThat(types(actual)).as("the result's types").isEqualTo(types(expected));
      if (expectedRows.isPresent()) {
        Results.compare(SparkCells.of(actual), expectedRows.get(), query.settled());
      } else {
        assertThat(rowsUnlessOverflow(actual))
            .as("the result, where plain rows overflow")
            .isEmpty();
      }
      List<Marker> fired = Marker.shownBy(query, plan(actual));
      tally.query(query.kind(), fired, !expectedRows.equals(Optional.of(List.of())));
      return fired;
    } catch (Exception | AssertionError e) {
      twins.note("-- Query %s failed here".formatted(number));
      fail(
          "-Ddifferential.seed=%s -Ddifferential.queries=%s".formatted(seed, number),
          query.sql(),
          actual == null ? "The query was not planned." : plan(actual),
          e);
      return List.of();
    }
  }

  /** Checks queries until one makes the rule fire. The others keep their numbers. */
  void checkUntil(Marker rule, List<Query> queries) {
    boolean fired = false;
    for (Query query : queries) {
      if (fired && chosen.isEmpty()) {
        number++;
      } else {
        fired = check(query).contains(rule);
      }
    }
  }

  private static Optional<List<Object>> rowsUnlessOverflow(Dataset<Row> result) {
    try {
      return Optional.of(SparkCells.of(result));
    } catch (Exception e) {
      if (Stream.<Throwable>iterate(e, cause -> cause != null, Throwable::getCause)
          .anyMatch(ArithmeticException.class::isInstance)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private static List<String> types(Dataset<Row> result) {
    return Arrays.stream(result.schema().fields())
        .map(field -> field.dataType().catalogString())
        .toList();
  }

  private static String plan(Dataset<Row> result) {
    try {
      return result.queryExecution().executedPlan().toString();
    } catch (Exception e) {
      // Rows that the driver finds are worked on, and may overflow, while the query is planned.
      return "Planning failed: " + e;
    }
  }

  /** Records the failure that ended the history. */
  void statementFailed(Throwable cause) {
    fail(
        "-Ddifferential.seed=%s -Ddifferential.queries=%s".formatted(seed, number + 1),
        twins.lastStatement(),
        twins.explainLastStatement(),
        cause);
  }

  private void fail(String properties, String statement, String plan, Throwable cause) {
    failures.add(
        new AssertionError(
            "Seed %s failed. To repeat: %s%n%s;%n%s%nSettings: %s%n%s"
                .formatted(seed, properties, statement, cause, twins.settings(), plan),
            cause));
  }

  /** Prints the statements and every failure, if there is any, and throws the first. */
  void assertNoFailures() {
    if (!failures.isEmpty()) {
      System.out.printf("The statements of seed %s:%n%s%n", seed, twins.journal());
      failures.forEach(failure -> failure.printStackTrace(System.out));
      throw failures.get(0);
    }
  }
}
