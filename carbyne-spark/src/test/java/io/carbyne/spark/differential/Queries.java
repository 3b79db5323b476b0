package io.carbyne.spark.differential;

import static java.util.stream.Collectors.joining;

import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Queries on one table. */
record Queries(Dice dice, Conditions conditions) {
  static Query everything(Source source) {
    return new Query("all rows", "SELECT * FROM " + source.sql(), Query.Settled.ROWS);
  }

  /** Stands for {@link #everything} where that would take long. */
  static Query checksum(Source source) {
    String cells =
        source.state().topLevel(column -> true).stream()
            .map(column -> column.in(column.isAtomic() ? "@" : "string(@)"))
            .collect(joining(", "));
    return new Query(
        "checksum",
        "SELECT count(*), bit_xor(xxhash64(%s)) FROM %s".formatted(cells, source.sql()),
        Query.Settled.ROWS);
  }

  /** What the versions after one inserted and deleted, less what cancels out. */
  static Query changes(ModelTable table, long after) {
    return new Query(
        "change feed",
        ("SELECT id, ref, note, sum(IF(_change_type = 'insert', 1, -1)) AS net"
                + " FROM table_changes('%s', %s, %s) GROUP BY 1, 2, 3 HAVING net <> 0")
            .formatted(table.name(), after + 1, table.versions().lastKey()),
        Query.Settled.ROWS);
  }

  Query aimedAtAnyDerived(Source source) {
    List<Derived> derived = source.state().derived();
    return derived.isEmpty() ? aggregate(source) : aimedAt(source, dice.pick(derived));
  }

  Query aimedAt(Source source, Derived derived) {
    if (!derived.isIndex()) {
      return rollUp(source, derived);
    }
    String condition = conditions.aimedAt(source.state(), derived);
    return filter(
        source,
        dice.oneIn(3)
            ? "(%s) %s %s"
                .formatted(condition, dice.pick("AND", "AND", "OR"), conditions.any(source.state()))
            : condition);
  }

  Query filter(Source source, String condition) {
    String columns =
        switch (dice.below(5)) {
          case 0 -> "count(*)";
          case 1 -> source.state().count() < 10_000 ? "*" : "id";
          default -> "id, " + String.join(", ", dice.some(1, 3, () -> part(source.state())));
        };
    return new Query(
        "filter",
        "SELECT %s FROM %s WHERE %s".formatted(columns, source.sql(), condition),
        Query.Settled.ROWS);
  }

  /** Often only a part of a nested value, so that the scan must leave out the rest. */
  private String part(State state) {
    Column column = dice.pick(state.columns());
    if (column.is(Kind.ARRAY, Kind.MAP) && dice.oneIn(2)) {
      List<Field> parts = column.type().children();
      Type element = parts.get(parts.size() - 1).type();
      String elements = column.in(column.is(Kind.MAP) ? "map_values(@)" : "@");
      return element.kind() == Kind.STRUCT
          ? elements + "." + dice.pick(element.children()).name()
          : "get(%s, 1)".formatted(elements);
    }
    return column.sql();
  }

  /** What statistics may answer. */
  Query bounds(Source source) {
    List<String> measures =
        dice.some(
            1,
            3,
            () -> exact(source.state()).in(dice.pick("min(@)", "max(@)", "count(@)", "count(*)")));
    return grouped("bounds", source, List.of(), measures, where(source, 2));
  }

  Query aggregate(Source source) {
    State state = source.state();
    List<String> keys = dice.some(0, 2, () -> expression(exact(state), FieldExpression::keys));
    List<String> measures =
        new ArrayList<>(
            dice.some(1, 3, () -> expression(atomic(state), FieldExpression::measures)));
    measures.add(
        "count(*)"
            + dice.perhaps(4, " FILTER (WHERE " + conditions.on(state, atomic(state)) + ")"));
    Query query = grouped("aggregate", source, keys, measures, where(source, 2));
    return dice.oneIn(5)
        ? new Query(query.kind(), query.sql() + " HAVING count(*) > 1", query.settled())
        : query;
  }

  /** Some of what a pre-aggregate holds, or other units of its times. */
  private Query rollUp(Source source, Derived stored) {
    State state = source.state();
    List<String> filters = new ArrayList<>();
    stored.conditions().stream()
        .flatMap(term -> term.sql(state, FieldExpression::conditions))
        .forEach(filters::add);
    List<String> keys = new ArrayList<>();
    for (FieldExpression key : stored.keys()) {
      Column column = state.column(key.fieldId());
      List<String> patterns = FieldExpression.keys(column);
      String pattern =
          patterns.contains(key.pattern()) && !dice.oneIn(4) ? key.pattern() : dice.pick(patterns);
      if (dice.oneIn(2)) {
        keys.add(column.in(pattern));
      }
      if (dice.oneIn(4)) {
        filters.add(conditions.onKey(column, pattern));
      }
    }
    List<String> measures = new ArrayList<>(List.of("count(*)"));
    dice.some(1, 3, () -> dice.pick(stored.measures())).stream()
        .flatMap(term -> term.sql(state, FieldExpression::measures))
        .forEach(measures::add);
    return grouped(
        "roll-up",
        source,
        keys,
        measures,
        filters.isEmpty() ? "" : " WHERE " + String.join(" AND ", filters));
  }

  private static Query grouped(
      String kind, Source source, List<String> keys, List<String> measures, String where) {
    return new Query(
        kind,
        groupBy(source.sql() + where, keys, measures.stream().map(Queries::readable).toList()),
        Query.Settled.GROUPS);
  }

  /** A measure in a form that plain rows can give too. */
  static String readable(String measure) {
    return measure.startsWith("bitmap") ? "bitmap_to_array(" + measure + ")" : measure;
  }

  static String groupBy(String from, List<String> keys, List<String> measures) {
    return "SELECT %s FROM %s%s"
        .formatted(
            Stream.concat(keys.stream(), measures.stream()).collect(joining(", ")),
            from,
            keys.isEmpty() ? "" : " GROUP BY " + String.join(", ", keys));
  }

  Query distinct(Source source) {
    List<Column> columns = dice.some(1, 2, () -> atomic(source.state()));
    String sql =
        "SELECT DISTINCT %s FROM %s%s"
            .formatted(
                columns.stream().map(Column::sql).collect(joining(", ")),
                source.sql(),
                where(source, 2));
    return new Query(
        "distinct",
        columns.stream().anyMatch(column -> column.field().isCollated())
            ? "SELECT count(*) FROM (" + sql + ")"
            : sql,
        Query.Settled.GROUPS);
  }

  Query top(Source source) {
    Column key = atomic(source.state());
    String order = key.sql() + dice.pick("", " DESC", " NULLS LAST", " DESC NULLS FIRST");
    String from = source.sql() + where(source, 2);
    String sql =
        switch (dice.below(key.field().isCollated() ? 1 : 3)) {
          case 0 ->
              "SELECT id, %s FROM %s ORDER BY %s, id".formatted(part(source.state()), from, order);
          case 1 -> "SELECT %s FROM %s ORDER BY %s".formatted(key.sql(), from, order);
          default ->
              "SELECT %1$s, count(*) n FROM %2$s GROUP BY %1$s ORDER BY %3$s%4$s"
                  .formatted(key.sql(), from, dice.pick("", "n DESC, "), order);
        };
    return new Query("order and limit", sql + limit(source), Query.Settled.ORDER);
  }

  Query page(Source source) {
    String condition =
        dice.oneIn(2) ? "true" : conditions.on(source.state(), atomic(source.state()));
    return page(source, condition, limit(source));
  }

  /** Any rows will do, as long as there are enough, none comes twice, and all pass the filter. */
  static Query page(Source source, String condition, String limit) {
    return new Query(
        "limit",
        "SELECT count(*), count(DISTINCT id), count_if(%2$s) FROM (SELECT * FROM %1$s WHERE %2$s%3$s)"
            .formatted(source.sql(), condition, limit),
        Query.Settled.ROWS);
  }

  private String limit(Source source) {
    // Past the 10,000 rows that the driver fetches, a larger limit only costs time.
    int rows = (int) Math.min(source.state().count(), 12_000) + 1;
    return " LIMIT "
        + dice.pick(1, 3, 20, 1 + dice.below(rows))
        + dice.perhaps(3, " OFFSET " + dice.pick(1, dice.below(rows)));
  }

  private String where(Source source, int oneIn) {
    return dice.perhaps(oneIn, " WHERE " + conditions.any(source.state()));
  }

  private String expression(Column column, Function<Column, List<String>> patterns) {
    return column.in(dice.pick(patterns.apply(column)));
  }

  private Column atomic(State state) {
    return dice.pick(state.columns(Column::isAtomic));
  }

  /** One without a collation, under which any of several spellings could stand for a group. */
  Column exact(State state) {
    return dice.pick(state.columns(column -> column.isAtomic() && !column.field().isCollated()));
  }
}
