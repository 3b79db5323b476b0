package io.carbyne.spark.differential;

import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/**
 * The inputs of joins, subqueries and set operations. Each is a query with the columns {@code id},
 * {@code k} for the key and {@code v} for some value.
 */
record Sides(Dice dice, Conditions conditions) {
  static final int FEW = 20;

  record Side(Source source, Column key) {}

  record Pair(Side left, Side right) {
    /** Whether a result is short enough to compare row by row. */
    boolean isSmall() {
      return Math.max(left.source.state().count(), right.source.state().count()) < 2000;
    }
  }

  Pair comparable(Source first, Source second) {
    return pair(first, second, Column::comparesWith);
  }

  Pair ofOneType(Source first, Source second) {
    return pair(
        first,
        second,
        (left, right) -> left.comparesWith(right) && left.type().equals(right.type()));
  }

  private Pair pair(Source first, Source second, BiPredicate<Column, Column> match) {
    List<Column> partners = second.state().columns();
    Column left =
        key(
            first.state(),
            column -> partners.stream().anyMatch(other -> match.test(column, other)));
    Column right = key(second.state(), column -> match.test(left, column));
    return new Pair(new Side(first, left), new Side(second, right));
  }

  private Column key(State state, Predicate<Column> fits) {
    List<Column> ids = state.columns(fits.and(column -> column.sql().matches("id|ref")));
    return dice.pick(ids.isEmpty() || dice.oneIn(2) ? state.columns(fits) : ids);
  }

  static String checksum(String columns) {
    return "count(*), sum(hash(%s))".formatted(columns);
  }

  /** Some shapes would give other rows if a join's keys were to filter their scan. */
  String many(Side side) {
    return switch (dice.below(12)) {
      case 0 ->
          "(%s UNION ALL %s)"
              .formatted(select(side, "id", filter(side)), select(side, "ref", filter(side)));
      case 1 ->
          "(%s ORDER BY id LIMIT %s)"
              .formatted(select(side, value(side), filter(side)), dice.pick(100, 30_000));
      case 2 ->
          "(%s)"
              .formatted(
                  select(
                      side,
                      "row_number() OVER (PARTITION BY %s ORDER BY id)".formatted(value(side)),
                      filter(side)));
      case 3 -> grouped(side);
      default -> "(%s)".formatted(select(side, value(side), filter(side)));
    };
  }

  String fewForEachKey(Side side) {
    State state = side.source.state();
    if (side.key.sql().equals(RandomFields.ID) && dice.oneIn(2)) {
      return "(%s)".formatted(select(side, value(side), conditions.any(state)));
    }
    return switch (dice.below(6)) {
      case 0, 1 -> grouped(side);
      case 2 ->
          "(%s ORDER BY id DESC LIMIT %s)".formatted(select(side, value(side), filter(side)), FEW);
      default ->
          "(%s)"
              .formatted(
                  select(
                      side,
                      value(side),
                      conditions.fewIds(state, FEW) + dice.perhaps(4, " AND " + filter(side))));
    };
  }

  private String grouped(Side side) {
    return "(SELECT min(id) AS id, %1$s AS k, count(*) AS v FROM %2$s WHERE %3$s GROUP BY %1$s%4$s)"
        .formatted(
            side.key.sql(),
            side.source.sql(),
            filter(side),
            dice.perhaps(3, " HAVING count(*) > 1"));
  }

  private static String select(Side side, String value, String condition) {
    return "SELECT id, %s AS k, %s AS v FROM %s WHERE %s"
        .formatted(side.key.sql(), value, side.source.sql(), condition);
  }

  private String value(Side side) {
    return dice.pick(side.source.state().columns(Column::isAtomic)).sql();
  }

  private String filter(Side side) {
    return dice.oneIn(2) ? "true" : conditions.any(side.source.state());
  }
}
