package io.carbyne.spark.differential;

import static java.util.stream.Collectors.joining;

import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Schema;
import io.carbyne.spark.data.SparkTypes;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Every way in which new rows come into a table. */
record Loads(Dice dice, Twins twins, RandomRows rows, Conditions conditions, Path folder) {
  /** Past a page's 32,000 rows, and the size from which joins pass keys between scans. */
  static final int LARGE = 50_000;

  private static final String BATCH = "SELECT * FROM " + Twins.BATCH;

  void insert(ModelTable table) {
    offer(table, false);
    twins.run("INSERT", "INSERT INTO %s %s".formatted(table.name(), BATCH));
    land(table, BATCH, false);
  }

  void overwrite(ModelTable table) {
    String source = BATCH;
    if (dice.oneIn(3)) {
      source =
          "SELECT * FROM %s WHERE id %% 3 > 0 OR %s"
              .formatted(table.name(), conditions.any(table.state()));
    } else {
      offer(table, true);
    }
    twins.run("INSERT OVERWRITE", "INSERT OVERWRITE %s %s".formatted(table.name(), source));
    land(table, source, true);
  }

  /** An insert, a delete among old and new rows, and then the insert's segment goes. */
  void takeBack(ModelTable table) {
    long firstId = table.idBound();
    insert(table);
    String newest = twins.segments(table.name(), "Success|Compacted").get(0);
    twins.run("DELETE", "DELETE FROM %s WHERE id %% 11 = 0".formatted(table.name()));
    table.become("SELECT * FROM %s WHERE id %% 11 <> 0".formatted(table.name()));
    if (twins.segments(table.name(), "Success").contains(newest)) {
      twins.run(
          "DELETE SEGMENT",
          "DELETE FROM TABLE %s WHERE SEGMENT.ID IN (%s)".formatted(table.name(), newest));
      table.become("SELECT * FROM %s WHERE id < %s".formatted(table.name(), firstId));
    }
  }

  void loadData(ModelTable table) {
    boolean overwrite = dice.oneIn(6);
    offer(table, overwrite);
    String format = dice.pick("csv", "csv", "json", "parquet");
    String path = folder.resolve("%s-%s".formatted(table.name(), table.idBound())).toString();
    State state = table.state();
    String loaded = BATCH;
    String options = "";
    if (format.equals("parquet")) {
      twins.plain(BATCH).write().parquet(path);
    } else {
      // Not every nested or binary value has a spelling in text, so those are loaded as nulls.
      Predicate<Column> spelt = column -> column.isAtomic() && !column.is(Kind.BINARY);
      loaded =
          "SELECT %s FROM %s"
              .formatted(
                  state.select(column -> spelt.test(column) ? column.sql() : column.cast("NULL")),
                  Twins.BATCH);
      String texts =
          "SELECT %s FROM %s"
              .formatted(
                  state.select(column -> spelt.test(column) ? column.asText() : "string(NULL)"),
                  Twins.BATCH);
      if (format.equals("csv")) {
        writeCsv(state, texts, path);
        options = ", 'HEADER'='false'";
      } else {
        twins.plain(texts).write().json(path);
      }
    }
    twins.run(
        "LOAD DATA",
        "LOAD DATA INPATH '%s' %sINTO TABLE %s OPTIONS ('FORMAT'='%s'%s%s)"
            .formatted(
                path,
                overwrite ? "OVERWRITE " : "",
                table.name(),
                format,
                options,
                dice.perhaps(4, ", 'SORT_SCOPE'='GLOBAL_SORT'")));
    land(table, loaded, overwrite);
  }

  private void writeCsv(State state, String texts, String path) {
    String cells =
        state.fields().stream()
            .map(
                field ->
                    "nvl('\"' || replace(%s, '\"', '\"\"') || '\"', '')".formatted(field.name()))
            .collect(joining(", "));
    twins.plain("SELECT concat_ws(',', %s) FROM (%s)".formatted(cells, texts)).write().text(path);
  }

  /** While a table's columns stay the same, its stream resumes from its checkpoint. */
  void stream(ModelTable table) {
    offer(table, false);
    String columns = SparkTypes.inQueries(new Schema(table.state().fields())).toDDL();
    String name = "%s_%s".formatted(table.name(), Integer.toHexString(columns.hashCode()));
    Path files = folder.resolve(name);
    twins.plain(BATCH).write().mode("append").parquet(files.toString());
    twins.run(
        "CREATE TABLE",
        ("CREATE TABLE IF NOT EXISTS %s (%s) TBLPROPERTIES ('streaming'='source', 'format'='parquet',"
                + " 'path'='%s', 'maxFilesPerTrigger'='2')")
            .formatted(name, columns, files));
    twins.run(
        "CREATE STREAM",
        "CREATE STREAM %1$s ON TABLE %2$s STMPROPERTIES ('trigger'='AvailableNow'%3$s) AS SELECT * FROM %1$s"
            .formatted(
                name, table.name(), dice.perhaps(3, ", 'carbon.streaming.segment.max.size'='1'")));
    twins.awaitStreams(table.name());
    land(table, BATCH, false);
  }

  private void offer(ModelTable table, boolean replaces) {
    int kept = replaces ? 0 : (int) table.state().count();
    int count =
        table.isLarge() && kept < LARGE
            ? dice.between(LARGE + 4000, LARGE + 10_000) - kept
            : table.idBound() == 0
                ? dice.between(200, 1500)
                : dice.between(1, dice.pick(5, 100, 100, 1500, 5000));
    twins.offer(
        table.state().fields(), rows.rows(table, table.newIds(count)), dice.pick(1, 1, 2, 3));
  }

  /** An overwrite replaces the partitions that it writes, or a table that has none. */
  private static void land(ModelTable table, String source, boolean overwrite) {
    String kept = "SELECT * FROM " + table.name();
    if (overwrite && table.levels().isEmpty()) {
      kept += " WHERE false";
    } else if (overwrite) {
      String partition =
          table.levels().stream().map(level -> level.value(table.state())).collect(joining(", "));
      List<String> names =
          IntStream.range(0, table.levels().size()).mapToObj(i -> "p" + i).toList();
      kept =
          table.without(
              "SELECT id FROM (SELECT id, %1$s FROM %2$s) a(id, %3$s) SEMI JOIN (SELECT DISTINCT %1$s FROM (%4$s)) b(%3$s) ON %5$s"
                  .formatted(
                      partition,
                      table.name(),
                      String.join(", ", names),
                      source,
                      names.stream()
                          .map("a.%1$s <=> b.%1$s"::formatted)
                          .collect(joining(" AND "))));
    }
    table.become(kept + " UNION ALL " + source);
  }
}
