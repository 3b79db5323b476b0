package io.carbyne.spark.differential;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What a run has done, and which rules its queries made fire. */
final class Tally {
  private final Map<String, Integer> statements = new TreeMap<>();
  private final Map<String, Integer> queries = new TreeMap<>();
  private final Map<Marker, Integer> fired = new EnumMap<>(Marker.class);
  private int seeds;
  private int answers;
  private int overflows;

  void seed() {
    seeds++;
  }

  void statement(String kind) {
    statements.merge(kind, 1, Integer::sum);
  }

  void query(String kind, List<Marker> rules, boolean hasRows) {
    queries.merge(kind, 1, Integer::sum);
    answers += hasRows ? 1 : 0;
    rules.forEach(rule -> fired.merge(rule, 1, Integer::sum));
  }

  void overflow() {
    overflows++;
  }

  List<Marker> neverFired() {
    return Arrays.stream(Marker.values()).filter(rule -> !fired.containsKey(rule)).toList();
  }

  /** Whether most queries tested something, by having rows to get right. */
  boolean mostQueriesHadRows() {
    return 2 * answers > total(queries) + overflows;
  }

  private static int total(Map<String, Integer> counts) {
    return counts.values().stream().mapToInt(Integer::intValue).sum();
  }

  @Override
  public String toString() {
    return String.join(
        "\n",
        "Seeds: " + seeds,
        "Statements: %s %s".formatted(total(statements), statements),
        "Queries: %s %s".formatted(total(queries), queries),
        "Queries with rows: %s. Left out, as they overflow on plain rows: %s"
            .formatted(answers, overflows),
        "Rules that fired: " + fired,
        "Rules that never fired: " + neverFired());
  }
}
