package io.carbyne.spark.differential;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * An index or a pre-aggregate that a table has. It changes no answer, and is known only so that
 * queries can aim at it. Its name starts with its kind.
 */
record Derived(
    String name,
    List<Integer> indexed,
    List<FieldExpression> keys,
    List<FieldExpression> measures,
    List<FieldExpression> conditions) {

  static Derived index(String name, List<Integer> fieldIds) {
    return new Derived(name, fieldIds, List.of(), List.of(), List.of());
  }

  boolean isIndex() {
    return measures.isEmpty();
  }

  boolean aggregates(Set<Integer> fieldIds) {
    return Stream.of(keys, measures, conditions)
        .flatMap(List::stream)
        .anyMatch(term -> fieldIds.contains(term.fieldId()));
  }

  /** An index goes on without columns that are dropped, and goes with the last. */
  Stream<Derived> without(Set<Integer> fieldIds) {
    List<Integer> left = indexed.stream().filter(id -> !fieldIds.contains(id)).toList();
    return !isIndex()
        ? Stream.of(this)
        : left.isEmpty() ? Stream.of() : Stream.of(index(name, left));
  }
}
