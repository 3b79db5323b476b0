package io.carbyne.spark.differential;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.format.type.Kind;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.spark.sql.Row;

/** Statements that delete and change rows. */
record RowChanges(Dice dice, Twins twins, RandomRows rows, Conditions conditions) {
  /** Changes every row that it is applied to, so that a row too many or too few shows. */
  private static final Map<String, String> NEXT_GRADE =
      Map.of(RandomFields.GRADE, "nvl(grade, 0) + 1");

  void delete(ModelTable table, ModelTable other) {
    delete(table, condition(table, other));
  }

  /** Makes a large table small, which leaves files whose rows are mostly deleted. */
  void thinOut(ModelTable table) {
    delete(table, "id % 25 <> 0 AND id > 300");
    table.stopBeingLarge();
  }

  private void delete(ModelTable table, String condition) {
    long before = table.state().count();
    List<Row> result =
        twins.run("DELETE", "DELETE FROM %s WHERE %s".formatted(table.name(), condition));
    table.become("SELECT * FROM %s WHERE (%s) IS NOT TRUE".formatted(table.name(), condition));
    assertThat(result.get(0).getLong(0))
        .as("rows deleted")
        .isEqualTo(before - table.state().count());
  }

  void update(ModelTable table, ModelTable other) {
    Map<String, String> values = new LinkedHashMap<>();
    List<Column> settable = table.state().topLevel(column -> !column.sql().equals(RandomFields.ID));
    dice.some(1, 3, () -> dice.pick(settable))
        .forEach(column -> values.put(column.sql(), column.cast(value(table, column))));
    update(table, values, condition(table, other));
  }

  private void update(ModelTable table, Map<String, String> values, String condition) {
    twins.run(
        "UPDATE",
        "UPDATE %s SET %s WHERE %s"
            .formatted(
                table.name(),
                values.entrySet().stream()
                    .map(set -> set.getKey() + " = " + set.getValue())
                    .collect(joining(", ")),
                condition));
    table.become(
        "SELECT %s FROM (SELECT *, (%s) IS TRUE AS hit FROM %s)"
            .formatted(selectUpdated(table, values), condition, table.name()));
  }

  /** A select list in which the rows whose column {@code hit} is true take the values. */
  private static String selectUpdated(ModelTable table, Map<String, String> values) {
    return table
        .state()
        .select(
            column ->
                values.containsKey(column.sql())
                    ? "IF(hit, %s, %s)".formatted(values.get(column.sql()), column.sql())
                    : column.sql());
  }

  /** A DELETE, an UPDATE or a MERGE, as the turn says, with a filter of the kind. */
  void changeWhere(ModelTable table, FilterKind kind, long turn) {
    State state = table.state();
    String condition =
        conditions.around(kind, state)
            + " AND "
            + conditions.fewIds(state, (int) Math.min(600, 1 + state.count() / 4));
    switch (Math.floorMod(turn, 3)) {
      case 0 -> delete(table, condition);
      case 1 -> update(table, NEXT_GRADE, condition);
      default -> mergeWhere(table, condition);
    }
  }

  /** The source holds the even ids, and the condition stands in one of a MERGE's three places. */
  private void mergeWhere(ModelTable table, String condition) {
    int place = dice.below(3);
    twins.run(
        "MERGE",
        "MERGE INTO %s USING (SELECT id AS wanted FROM range(0, %s, 2)) ON id = wanted %s %s THEN UPDATE SET grade = %s"
            .formatted(
                table.name(),
                table.idBound(),
                List.of("AND", "WHEN MATCHED AND", "WHEN NOT MATCHED BY SOURCE AND").get(place),
                condition + (place == 0 ? " WHEN MATCHED" : ""),
                NEXT_GRADE.get(RandomFields.GRADE)));
    table.become(
        "SELECT %s FROM (SELECT *, id %% 2 = %s AND (%s) IS TRUE AS hit FROM %s)"
            .formatted(
                selectUpdated(table, NEXT_GRADE), place == 2 ? 1 : 0, condition, table.name()));
  }

  private String value(ModelTable table, Column column) {
    if (!column.isAtomic() || dice.oneIn(6)) {
      return "NULL";
    } else if (dice.oneIn(2) || table.isPartitionedBy(column.field())) {
      return RandomAtoms.literal(rows.known(column.field()));
    } else if (column.is(Kind.STRING)) {
      return column.in(dice.pick("upper(@)", "@ || ' mast'"));
    }
    return column.isInteger()
        ? column.in("@ div 2")
        : column.isReal() ? column.in("-@") : column.sql();
  }

  /** Seldom most of the table, so that there are rows left to ask about. */
  private String condition(ModelTable table, ModelTable other) {
    State state = table.state();
    return switch (dice.below(8)) {
      case 0 -> conditions.fewIds(state, dice.pick(1, 30, 3000));
      case 1 ->
          "%s IN (SELECT %s FROM %s WHERE id %% 3 = 0 AND %s)"
              .formatted(
                  dice.pick("id", "ref"),
                  dice.pick("id", "ref"),
                  other.name(),
                  conditions.any(other.state()));
      case 2, 3 -> conditions.on(state, dice.pick(state.columns()));
      default ->
          conditions.any(state)
              + " AND "
              + dice.pick("id % 4 = 1", "id % 50 = 7", conditions.fewIds(state, 3000));
    };
  }

  /** Sets each row's {@code ref} from the other table's row of the same id, in either spelling. */
  void updateFrom(ModelTable table, ModelTable other) {
    String partners =
        "(SELECT id, int(ref) AS ref FROM %s WHERE %s)"
            .formatted(other.name(), conditions.any(other.state()));
    if (dice.oneIn(2)) {
      twins.run(
          "UPDATE",
          "UPDATE %s a SET (ref) = (SELECT b.ref FROM %s b WHERE b.id = a.id)"
              .formatted(table.name(), partners));
    } else {
      twins.run(
          "MERGE",
          "MERGE INTO %s a USING %s b ON a.id = b.id WHEN MATCHED THEN UPDATE SET ref = b.ref"
              .formatted(table.name(), partners));
    }
    table.become(
        "SELECT %s FROM %s a LEFT JOIN %s b ON a.id = b.id"
            .formatted(
                table
                    .state()
                    .select(
                        column ->
                            column.sql().equals(RandomFields.REF)
                                ? column.cast("IF(b.id IS NULL, a.ref, b.ref)")
                                : column.in("a.@")),
                table.name(),
                partners));
  }

  void merge(ModelTable table) {
    long known = table.idBound();
    long[] ids =
        LongStream.concat(
                dice.random().longs(dice.pick(3, 300), 0, known).distinct(),
                Arrays.stream(table.newIds(dice.pick(1, 100))))
            .toArray();
    twins.offer(table.state().fields(), rows.rows(table, ids), dice.between(1, 2));
    boolean deletes = dice.oneIn(2);
    boolean inserts = !dice.oneIn(4);
    boolean sweeps = dice.oneIn(3);
    twins.run(
        "MERGE",
        "MERGE INTO %s a USING %s b ON a.id = b.id%s WHEN MATCHED THEN UPDATE SET *%s%s"
            .formatted(
                table.name(),
                Twins.BATCH,
                deletes ? " WHEN MATCHED AND a.ref % 3 = 0 THEN DELETE" : "",
                inserts ? " WHEN NOT MATCHED THEN INSERT *" : "",
                sweeps ? " WHEN NOT MATCHED BY SOURCE AND a.id % 13 = 0 THEN DELETE" : ""));
    table.become(
        ("%s WHERE NOT (%s AND id %% 13 = 0) UNION ALL SELECT b.* FROM %s b LEFT JOIN %s a ON a.id = b.id"
                + " WHERE IF(a.id IS NULL, %s, (%s AND a.ref %% 3 = 0) IS NOT TRUE)")
            .formatted(
                table.without("SELECT id FROM " + Twins.BATCH),
                sweeps,
                Twins.BATCH,
                table.name(),
                inserts,
                deletes));
  }

  /** Removes the partitions that share one level's value with some row. */
  void dropPartition(ModelTable table) {
    State state = table.state();
    List<Level> spelt =
        table.levels().stream()
            .filter(level -> !state.column(level.fieldId()).is(Kind.BINARY))
            .toList();
    if (spelt.isEmpty() || state.count() == 0) {
      return;
    }
    Level level = dice.pick(spelt);
    Row row =
        twins
            .plain(
                "SELECT id, %s FROM %s ORDER BY hash(id, %s), id LIMIT 1"
                    .formatted(level.text(state), table.name(), dice.below(100)))
            .first();
    twins.run(
        "DROP PARTITION",
        dice.pick(
                "ALTER TABLE %s DROP PARTITION (%s = %s)", "TRUNCATE TABLE %s PARTITION (%s = %s)")
            .formatted(
                table.name(),
                level.name(state),
                row.isNullAt(1) ? "NULL" : RandomAtoms.literal(row.getString(1))));
    table.become(
        "SELECT * FROM %1$s WHERE NOT %2$s <=> (SELECT %2$s FROM %1$s WHERE id = %3$s)"
            .formatted(table.name(), level.value(state), row.getLong(0)));
  }
}
