package io.carbyne.spark.differential;

import static java.util.stream.Collectors.joining;

import io.carbyne.format.type.Kind;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Creates, rebuilds and drops indexes and pre-aggregates. */
final class DataMaps {
  static final List<String> KINDS =
      List.of("lookup", "bloomfilter", "bitmap", "lucene", "grid", "preaggregate", "timeseries");

  private final Dice dice;
  private final Twins twins;
  private final Queries queries;
  private int created;

  DataMaps(Dice dice, Twins twins, Queries queries) {
    this.dice = dice;
    this.twins = twins;
    this.queries = queries;
  }

  /** Does nothing if the table has no columns for that kind. */
  void create(ModelTable table, String kind, boolean deferred) {
    State state = table.state();
    String name = kind + "_" + ++created;
    String start =
        "CREATE DATAMAP %s ON TABLE %s USING '%s'%s"
            .formatted(name, table.name(), kind, deferred ? " WITH DEFERRED REBUILD" : "");
    List<Column> times = state.topLevel(column -> column.is(Kind.TIMESTAMP, Kind.TIMESTAMP_NTZ));
    List<Column> reals = dice.shuffled(state.topLevel(Column::isReal));
    switch (kind) {
      case "preaggregate" -> preAggregate(table, name, start, List.of(), List.of());
      case "timeseries" -> {
        if (!times.isEmpty()) {
          Column time = dice.pick(times);
          String unit = dice.pick("hour", "day", "month");
          preAggregate(
              table,
              name,
              start + time.in(" DMPROPERTIES ('event_time'='@', '" + unit + "_granularity'='1')"),
              List.of(time.sql()),
              List.of(new FieldExpression("date_trunc('" + unit + "', @)", time.id())));
        }
      }
      case "lucene" -> index(table, name, start, List.of(state.column(RandomFields.NOTE)));
      case "grid" -> {
        if (reals.size() >= 2) {
          index(table, name, start, reals.subList(0, 2));
        }
      }
      default -> {
        List<Column> fit =
            state.topLevel(
                column -> column.isAtomic() || (column.isFlatList() && kind.equals("bitmap")));
        // An index is sure to be used only for a column that no other index serves.
        List<Column> unserved =
            fit.stream()
                .filter(column -> !column.field().isCollated())
                .filter(
                    column ->
                        state.derived().stream()
                            .noneMatch(other -> other.indexed().contains(column.id())))
                .toList();
        Column own = dice.pick(unserved.isEmpty() ? fit : unserved);
        index(
            table,
            name,
            start,
            Stream.concat(Stream.of(own), dice.some(0, 2, () -> dice.pick(fit)).stream())
                .distinct()
                .toList());
      }
    }
  }

  private void index(ModelTable table, String name, String start, List<Column> columns) {
    twins.run(
        "CREATE INDEX",
        "%s DMPROPERTIES ('INDEX_COLUMNS'='%s')"
            .formatted(start, columns.stream().map(Column::sql).collect(joining(","))));
    add(table, Derived.index(name, columns.stream().map(Column::id).toList()));
  }

  private void preAggregate(
      ModelTable table,
      String name,
      String start,
      List<String> time,
      List<FieldExpression> timeKey) {
    State state = table.state();
    List<FieldExpression> keys =
        terms(state, timeKey.isEmpty() ? 1 : 0, 2, FieldExpression::keys).stream()
            .filter(key -> timeKey.stream().noneMatch(other -> other.fieldId() == key.fieldId()))
            .toList();
    List<FieldExpression> measures = terms(state, 2, 5, FieldExpression::measures);
    List<FieldExpression> conditions =
        terms(state, 0, dice.oneIn(3) ? 1 : 0, FieldExpression::conditions);
    String where =
        conditions.stream()
            .flatMap(term -> term.sql(state, FieldExpression::conditions))
            .map(" WHERE "::concat)
            .collect(joining());
    twins.run(
        "CREATE PRE-AGGREGATE",
        start
            + " AS "
            + Queries.groupBy(
                table.name() + where,
                Stream.concat(
                        time.stream(),
                        keys.stream().flatMap(key -> key.sql(state, FieldExpression::keys)))
                    .toList(),
                measures.stream()
                    .flatMap(measure -> measure.sql(state, FieldExpression::measures))
                    .toList()));
    add(
        table,
        new Derived(
            name,
            List.of(),
            Stream.concat(timeKey.stream(), keys.stream()).toList(),
            measures,
            conditions));
  }

  private List<FieldExpression> terms(
      State state, int least, int most, Function<Column, List<String>> patterns) {
    return dice.some(least, most, () -> FieldExpression.draw(dice, queries.exact(state), patterns));
  }

  private static void add(ModelTable table, Derived derived) {
    State state = table.state();
    table.commit(
        state.withDerived(Stream.concat(state.derived().stream(), Stream.of(derived)).toList()));
  }

  void rebuildOrDrop(ModelTable table) {
    List<Derived> all = table.state().derived();
    if (all.isEmpty()) {
      return;
    }
    Derived derived = dice.pick(all);
    if (dice.oneIn(3)) {
      drop(table, derived);
    } else {
      twins.run(
          "REBUILD DATAMAP",
          "REBUILD DATAMAP %s ON TABLE %s".formatted(derived.name(), table.name()));
      table.stay();
    }
  }

  void drop(ModelTable table, Derived derived) {
    twins.run(
        "DROP DATAMAP", "DROP DATAMAP %s ON TABLE %s".formatted(derived.name(), table.name()));
    State state = table.state();
    table.commit(
        state.withDerived(
            state.derived().stream().filter(other -> !other.equals(derived)).toList()));
  }
}
