package io.carbyne.core.index;

import io.carbyne.api.index.Condition;
import io.carbyne.api.index.Key;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.type.Value;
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
import org.jspecify.annotations.Nullable;

/** The parts of a conjunction that an index may be able to answer, as conditions on its columns. */
final class IndexPredicates {
  /**
   * One condition.
   *
   * @param parts those that it was made from
   * @param settled the parts that are true for every row that meets it
   * @param inverted whether the parts ask for the rows that do not meet it
   */
  record Offer(Condition condition, Set<Filter> parts, Set<Filter> settled, boolean inverted) {}

  private IndexPredicates() {}

  static List<Offer> of(List<Filter> parts, List<Integer> columnIds) {
    List<Offer> offers = new ArrayList<>();
    Set<Filter> implied =
        parts.stream().flatMap(IndexPredicates::impliedBy).collect(Collectors.toSet());
    for (Filter part : parts) {
      if (part instanceof Filter.Text text
          && text.test() instanceof TextSearch search
          && columnIds.containsAll(text.textColumns())) {
        List<Integer> positions = text.textColumns().stream().map(columnIds::indexOf).toList();
        offers.add(
            new Offer(
                new Condition.Text(search.query(), positions),
                Set.of(part),
                Set.of(part),
                text.negated()));
      } else if (!implied.contains(part)) {
        Condition condition = conditionOf(part, columnIds);
        if (condition != null) {
          Set<Filter> settled =
              Stream.concat(Stream.of(part), impliedBy(part)).collect(Collectors.toSet());
          offers.add(new Offer(condition, Set.of(part), settled, false));
        }
      }
    }
    for (int position = 0; position < columnIds.size(); position++) {
      range(parts, columnIds.get(position), position).ifPresent(offers::add);
    }
    Map<List<Object>, List<Filter.AtKey>> byKey = new LinkedHashMap<>();
    for (Filter part : parts) {
      if (part instanceof Filter.AtKey entry && columnIds.contains(entry.mapId())) {
        byKey
            .computeIfAbsent(List.of(entry.mapId(), entry.key()), key -> new ArrayList<>())
            .add(entry);
      }
    }
    byKey.values().forEach(entries -> rangeAtKey(entries, columnIds).ifPresent(offers::add));
    return offers;
  }

  /** The bounds among some tests of one key of one map. */
  private static Optional<Offer> rangeAtKey(List<Filter.AtKey> entries, List<Integer> columnIds) {
    Filter.AtKey first = entries.get(0);
    Function<Set<Filter>, Set<Filter>> partsOf =
        tests ->
            entries.stream()
                .filter(entry -> tests.contains(entry.test()))
                .collect(Collectors.toSet());
    List<Filter> tests = entries.stream().<Filter>map(Filter.AtKey::test).toList();
    return range(tests, first.test().columnId(), columnIds.indexOf(first.mapId()))
        .map(
            offer -> {
              Set<Filter> settled = new HashSet<>(partsOf.apply(offer.settled));
              settled.add(new Filter.IsNull(first.mapId(), true));
              return new Offer(
                  new Condition.AtKey(Keys.of(first.key()), offer.condition),
                  partsOf.apply(offer.parts),
                  settled,
                  false);
            });
  }

  /** The IS NOT NULL that an engine puts beside a test, and that is not worth a search. */
  private static Stream<Filter> impliedBy(Filter part) {
    if (part instanceof Filter.ValueTest test) {
      return Stream.of(new Filter.IsNull(test.columnId(), true));
    } else if (part instanceof Filter.Contains contains) {
      return Stream.of(new Filter.IsNull(contains.listId(), true));
    }
    return part instanceof Filter.AtKey entry && !entry.holdsIfAbsent()
        ? Stream.of(new Filter.IsNull(entry.mapId(), true))
        : Stream.of();
  }

  /** What is true of just the same rows. Null for a range, and if these columns have no such. */
  private static @Nullable Condition conditionOf(Filter part, List<Integer> columnIds) {
    if (part instanceof Filter.Leaf leaf && columnIds.contains(leaf.columnId())) {
      return test(leaf, columnIds.indexOf(leaf.columnId()));
    } else if (part instanceof Filter.Contains contains && columnIds.contains(contains.listId())) {
      return in(
          columnIds.indexOf(contains.listId()), contains.members().values(), contains.negated());
    } else if (part instanceof Filter.AtKey entry && columnIds.contains(entry.mapId())) {
      Condition test = test(entry.test(), columnIds.indexOf(entry.mapId()));
      if (test instanceof Condition.Not not) {
        return new Condition.Not(new Condition.AtKey(Keys.of(entry.key()), not.test()));
      }
      return test == null ? null : new Condition.AtKey(Keys.of(entry.key()), test);
    }
    return part instanceof Filter.Or or ? anyOf(or, columnIds) : null;
  }

  private static @Nullable Condition anyOf(Filter.Or or, List<Integer> columnIds) {
    List<List<Condition>> alternatives = new ArrayList<>();
    for (Filter operand : or.operands()) {
      List<Filter> parts = IndexSearch.partsOf(operand);
      if (parts.contains(Filter.Constant.FALSE) || parts.contains(Filter.Constant.UNKNOWN)) {
        continue;
      }
      List<Offer> offers = of(parts, columnIds);
      Set<Filter> settled = new HashSet<>();
      offers.forEach(offer -> settled.addAll(offer.settled));
      if (!settled.containsAll(parts) || operand.searchesText()) {
        return null;
      }
      alternatives.add(offers.stream().map(Offer::condition).toList());
    }
    return new Condition.Or(alternatives);
  }

  private static @Nullable Condition test(Filter.Leaf leaf, int position) {
    if (leaf instanceof Filter.IsNull isNull) {
      Condition test = new Condition.IsNull(position);
      return isNull.negated() ? new Condition.Not(test) : test;
    } else if (leaf instanceof Filter.In in) {
      return in(position, in.values(), in.negated());
    } else if (leaf instanceof Filter.Compare compare
        && compare.operator().accepts(-1) == compare.operator().accepts(1)) {
      return in(position, List.of(compare.value()), compare.operator() == Operator.NOT_EQUAL);
    }
    return null;
  }

  private static Condition in(int position, List<Value> values, boolean negated) {
    Condition in = new Condition.In(position, values.stream().map(Keys::of).toList());
    return negated ? new Condition.Not(in) : in;
  }

  private static Optional<Offer> range(List<Filter> parts, int columnId, int position) {
    Condition.Range range = new Condition.Range(position, null, false, null, false);
    Set<Filter> used = new HashSet<>();
    Set<Filter> settled = new HashSet<>(Set.of(new Filter.IsNull(columnId, true)));
    for (Filter part : parts) {
      if (part instanceof Filter.Compare compare
          && compare.columnId() == columnId
          && compare.operator().accepts(-1) != compare.operator().accepts(1)) {
        Key bound = Keys.of(compare.value());
        boolean included = compare.operator().accepts(0);
        range =
            compare.operator().accepts(1)
                ? above(range, bound, included)
                : below(range, bound, included);
        used.add(part);
        settled.add(part);
      } else if (part instanceof Filter.Like like
          && like.columnId() == columnId
          && !like.negated()) {
        List<byte[]> pieces = like.pattern().parts();
        if (pieces.get(0).length > 0) {
          range = startingWith(range, pieces.get(0));
          used.add(part);
          if (pieces.size() == 2 && pieces.get(1).length == 0) {
            settled.add(part);
          }
        }
      }
    }
    return used.isEmpty() ? Optional.empty() : Optional.of(new Offer(range, used, settled, false));
  }

  private static Condition.Range startingWith(Condition.Range range, byte[] prefix) {
    Condition.Range from = above(range, Key.of(prefix, 0, prefix.length), true);
    byte[] after = prefix.clone();
    int last = after.length - 1;
    while (last >= 0 && ++after[last] == 0) {
      last--;
    }
    return last < 0 ? from : below(from, Key.of(after, 0, last + 1), false);
  }

  private static Condition.Range above(Condition.Range range, Key bound, boolean included) {
    Key low = range.low();
    int order = low == null ? 1 : bound.compareTo(low);
    return order > 0 || (order == 0 && !included)
        ? new Condition.Range(range.column(), bound, included, range.high(), range.includesHigh())
        : range;
  }

  private static Condition.Range below(Condition.Range range, Key bound, boolean included) {
    Key high = range.high();
    int order = high == null ? -1 : bound.compareTo(high);
    return order < 0 || (order == 0 && !included)
        ? new Condition.Range(range.column(), range.low(), range.includesLow(), bound, included)
        : range;
  }
}
