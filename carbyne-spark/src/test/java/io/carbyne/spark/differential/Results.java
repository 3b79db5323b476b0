package io.carbyne.spark.differential;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Compares rows, as {@link SparkCells} gives them, and shows only the first that differ. */
final class Results {
  private static final int SHOWN = 4;

  private Results() {}

  static void compare(List<Object> actual, List<Object> expected, Query.Settled settled) {
    UnaryOperator<Object> settle =
        settled == Query.Settled.ROWS ? UnaryOperator.identity() : Results::withoutSignedZeros;
    List<Object> ours = actual.stream().map(settle).toList();
    List<Object> plain = expected.stream().map(settle).toList();
    if (ours.equals(plain)) {
      return;
    }
    List<String> extra = surplus(ours, plain);
    List<String> missing = surplus(plain, ours);
    if (settled == Query.Settled.ORDER || !extra.isEmpty() || !missing.isEmpty()) {
      throw new AssertionError(
          "Carbyne gave %s rows for %s, or another order.%nExtra: %s%nMissing: %s"
              .formatted(ours.size(), plain.size(), extra, missing));
    }
  }

  private static List<String> surplus(List<Object> rows, List<Object> others) {
    Map<Object, Integer> left = new HashMap<>();
    others.forEach(row -> left.merge(row, 1, Integer::sum));
    return rows.stream()
        .filter(row -> left.merge(row, -1, Integer::sum) < 0)
        .limit(SHOWN)
        .map(Object::toString)
        .toList();
  }

  private static Object withoutSignedZeros(Object cell) {
    if (cell instanceof List<?> cells) {
      return cells.stream().map(Results::withoutSignedZeros).toList();
    } else if (cell instanceof Map<?, ?> entries) {
      Map<Object, Object> settled = new HashMap<>();
      entries.forEach((key, value) -> settled.put(key, withoutSignedZeros(value)));
      return settled;
    }
    return cell instanceof Float || cell instanceof Double
        ? (Object) (((Number) cell).doubleValue() + 0.0)
        : cell;
  }
}
