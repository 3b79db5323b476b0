package io.carbyne.core.index;

import io.carbyne.api.index.Condition;
import io.carbyne.format.filter.Filter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The parts of a conjunction that an index may be able to answer, as conditions on its columns. */
final class IndexPredicates {
  private IndexPredicates() {}

  static List<IndexPredicate> of(List<Filter> parts, List<Integer> columnIds) {
    List<IndexPredicate> predicates = new ArrayList<>();
    // Engines put IS NOT NULL beside other tests of a column, where it is not worth a search.
    Set<Filter> implied =
        parts.stream().flatMap(part -> part.impliedNotNull().stream()).collect(Collectors.toSet());
    for (Filter part : parts) {
      if (part instanceof Filter.Text text
          && text.test() instanceof TextSearch search
          && columnIds.containsAll(text.textColumns())) {
        List<Integer> positions = text.textColumns().stream().map(columnIds::indexOf).toList();
        predicates.add(
            new IndexPredicate(
                new Condition.Text(search.query(), positions),
                Set.of(part),
                Set.of(part),
                text.negated()));
      } else if (!implied.contains(part)) {
        Condition condition = part.accept(new ExactCondition(columnIds)).orElse(null);
        if (condition != null) {
          Set<Filter> satisfied =
              Stream.concat(Stream.of(part), part.impliedNotNull().stream())
                  .collect(Collectors.toSet());
          predicates.add(new IndexPredicate(condition, Set.of(part), satisfied, false));
        }
      }
    }
    for (int position = 0; position < columnIds.size(); position++) {
      IndexRange.of(parts, columnIds.get(position), position).ifPresent(predicates::add);
    }
    Map<List<Object>, List<Filter.AtKey>> byKey = new LinkedHashMap<>();
    for (Filter part : parts) {
      if (part instanceof Filter.AtKey entry && columnIds.contains(entry.mapId())) {
        byKey
            .computeIfAbsent(List.of(entry.mapId(), entry.key()), key -> new ArrayList<>())
            .add(entry);
      }
    }
    byKey.values().forEach(entries -> rangeAtKey(entries, columnIds).ifPresent(predicates::add));
    return predicates;
  }

  /** Combines the bounds among some tests of one map key into a range predicate. */
  private static Optional<IndexPredicate> rangeAtKey(
      List<Filter.AtKey> entries, List<Integer> columnIds) {
    Filter.AtKey first = entries.get(0);
    Function<Set<Filter>, Set<Filter>> partsOf =
        tests ->
            entries.stream()
                .filter(entry -> tests.contains(entry.test()))
                .collect(Collectors.toSet());
    List<Filter> tests = entries.stream().<Filter>map(Filter.AtKey::test).toList();
    return IndexRange.of(tests, first.test().columnId(), columnIds.indexOf(first.mapId()))
        .map(
            predicate -> {
              Set<Filter> satisfied = new HashSet<>(partsOf.apply(predicate.satisfied()));
              satisfied.add(new Filter.IsNull(first.mapId(), true));
              return new IndexPredicate(
                  new Condition.AtKey(Keys.of(first.key()), predicate.condition()),
                  partsOf.apply(predicate.parts()),
                  satisfied,
                  false);
            });
  }
}
