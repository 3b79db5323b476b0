package io.carbyne.core.plan;

import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.ExprText;
import io.carbyne.format.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What has been pushed into a scan, in the form that EXPLAIN shows.
 *
 * @param conditions over field ids
 * @param joinKeys the columns that joins have narrowed
 * @param cuts limits and offsets, in the order applied
 * @param skipped for each pre-aggregate's name, why the engine did not rewrite the query to match
 *     it
 */
record ScanNotes(
    List<Expr> conditions, List<Field> joinKeys, List<String> cuts, Map<String, String> skipped) {
  static final ScanNotes NONE = new ScanNotes(List.of(), List.of(), List.of(), Map.of());

  ScanNotes withConditions(List<Expr> more) {
    return new ScanNotes(concat(conditions, more), joinKeys, cuts, skipped);
  }

  ScanNotes withJoinKeys(List<Field> more) {
    return new ScanNotes(conditions, concat(joinKeys, more), cuts, skipped);
  }

  ScanNotes withCuts(List<String> more) {
    return new ScanNotes(conditions, joinKeys, concat(cuts, more), skipped);
  }

  ScanNotes withSkipped(Map<String, String> reasons) {
    return new ScanNotes(conditions, joinKeys, cuts, Map.copyOf(reasons));
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  String describe(ExprText text) {
    List<String> parts = new ArrayList<>(List.of("filters " + text.ofEach(conditions)));
    parts.addAll(cuts);
    if (!joinKeys.isEmpty()) {
      parts.add("join keys on " + joinKeys.stream().map(Field::name).distinct().toList());
    }
    return String.join(", ", parts);
  }
}
