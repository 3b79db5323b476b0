package io.carbyne.core.advice;

import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The parts of a scan's filter that test the same columns, all of which a row must pass. */
record Condition(List<Field> columns, List<Filter> parts) {
  /**
   * Groups the parts of a conjunction. It leaves out those on a struct's fields, which can be
   * neither indexed nor sorted by.
   */
  static List<Condition> allOf(Filter filter, Schema schema) {
    Map<List<Field>, List<Filter>> groups = new LinkedHashMap<>();
    for (Filter part : filter instanceof Filter.And and ? and.operands() : List.of(filter)) {
      List<Field> columns =
          schema.fields().stream()
              .filter(column -> part.columnIds().contains(column.id()))
              .toList();
      Set<Integer> reached = new Schema(columns).byId().keySet();
      // Engines add IS NOT NULL beside other tests, and it rules out little by itself.
      boolean isNotNull = part instanceof Filter.IsNull test && test.negated();
      if (!columns.isEmpty() && !isNotNull && reached.containsAll(part.columnIds())) {
        groups.computeIfAbsent(columns, key -> new ArrayList<>()).add(part);
      }
    }
    return groups.entrySet().stream()
        .map(group -> new Condition(group.getKey(), group.getValue()))
        .toList();
  }

  Filter filter() {
    return Filter.and(parts);
  }

  /** The parts whose every test is of some kind, if there are any. */
  Optional<Condition> only(Predicate<Filter> kind) {
    List<Filter> kept = parts.stream().filter(part -> allTests(part, kind)).toList();
    return kept.isEmpty() ? Optional.empty() : Optional.of(new Condition(columns, kept));
  }

  private static boolean allTests(Filter filter, Predicate<Filter> kind) {
    return filter instanceof Filter.Junction junction
        ? junction.operands().stream().allMatch(operand -> allTests(operand, kind))
        : kind.test(filter);
  }

  /** How many values of its one column it lists, or 0 if it is not a list of values. */
  int valueCount() {
    return parts.stream()
        .filter(Condition::listsValues)
        .mapToInt(part -> part instanceof Filter.In in ? in.values().size() : 1)
        .min()
        .orElse(0);
  }

  /** Whether a test is {@code =} or {@code IN}. */
  static boolean listsValues(Filter test) {
    return (test instanceof Filter.Compare compare && compare.operator() == Operator.EQUAL)
        || (test instanceof Filter.In in && !in.negated());
  }

  /** Whether the values that pass a test lie together in their column's order. */
  static boolean boundsValues(Filter test) {
    return listsValues(test)
        || (test instanceof Filter.Compare compare && compare.operator() != Operator.NOT_EQUAL)
        || (test instanceof Filter.Like like
            && !like.negated()
            && like.pattern().parts().get(0).length > 0);
  }

  static String names(List<Field> columns) {
    return columns.stream().map(Field::name).collect(Collectors.joining(", "));
  }
}
