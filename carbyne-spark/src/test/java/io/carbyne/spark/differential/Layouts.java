package io.carbyne.spark.differential;

import static java.util.stream.Collectors.joining;

import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import java.util.List;

/** Creates tables, and chooses how their rows are partitioned, sorted and cut into files. */
record Layouts(Dice dice, Twins twins) {
  ModelTable create(String name, List<Field> fields, boolean large) {
    State state = new State(fields, null, 0, List.of());
    List<Column> free =
        state.topLevel(
            column ->
                column.isAtomic()
                    && !column.field().isCollated()
                    && !RandomFields.FIXED.contains(column.sql()));
    List<Level> levels =
        free.isEmpty() || dice.oneIn(2)
            ? List.of()
            : dice.some(1, 2, () -> dice.pick(free)).stream().map(this::level).toList();
    String partitions =
        levels.stream().map(level -> level.declaration(state)).collect(joining(", "));
    twins.run(
        "CREATE TABLE",
        "CREATE TABLE %s (%s) USING carbyne%s TBLPROPERTIES (%s)"
            .formatted(
                name,
                state.topLevel(column -> true).stream()
                    .map(column -> column.sql() + " " + column.declaredType())
                    .collect(joining(", ")),
                levels.isEmpty() ? "" : " PARTITIONED BY (" + partitions + ")",
                properties(state)));
    return new ModelTable(twins, name, state.fields(), levels, large);
  }

  void change(ModelTable table) {
    twins.run(
        "SET TBLPROPERTIES",
        "ALTER TABLE %s SET TBLPROPERTIES (%s)".formatted(table.name(), properties(table.state())));
    table.stay();
  }

  private Level level(Column column) {
    return new Level(
        column.id(),
        column.isTime()
            ? dice.pick(
                Level.BY_VALUE, column.is(Kind.DATE) ? "day" : "hour", "day", "month", "year")
            : Level.BY_VALUE);
  }

  private String properties(State state) {
    List<Column> atomic = state.topLevel(Column::isAtomic);
    return ("'SORT_COLUMNS'='%s', 'SORT_SCOPE'='%s', 'TABLE_BLOCKSIZE'='%s', 'TABLE_BLOCKLET_SIZE'='%s',"
            + " 'AUTO_LOAD_MERGE'='%s', 'COMPACTION_LEVEL_THRESHOLD'='2,2'")
        .formatted(
            String.join(",", dice.some(0, 3, () -> dice.pick(atomic).sql())),
            dice.pick("NO_SORT", "BATCH_SORT", "LOCAL_SORT", "LOCAL_SORT", "GLOBAL_SORT"),
            dice.pick(1, 2, 1024),
            dice.pick(1, 1, 64),
            dice.oneIn(6));
  }
}
