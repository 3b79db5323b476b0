package io.carbyne.bench;

import io.carbyne.cli.race.RaceSpark;
import io.carbyne.cli.race.Tuning;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One store's call records, loaded in some equal parts, beside a table of cells and a list of
 * numbers to watch. The peers have bloom filters on the caller, and Carbyne has an index.
 */
record CallsContender(
    Store store,
    RaceSpark spark,
    CallRecords records,
    int loads,
    Tuning tuning,
    String indexKind,
    Path root)
    implements GeneratedContender {
  static final int WATCHED_CASES = 1_000;

  @Override
  public String database() {
    String layout =
        store == Store.CARBYNE
            ? indexKind
            : "%s_%s_%s".formatted(store, tuning.rowGroupBytes() >> 20, tuning.pageRows());
    return "calls_%s_%s_%s".formatted(records.rowCount(), loads, layout);
  }

  @Override
  public void load() {
    use();
    if (store == Store.CARBYNE) {
      spark.execute("CREATE INDEX by_caller ON calls (caller) AS '%s'".formatted(indexKind));
    }
    for (int load = 0; load < loads; load++) {
      spark.execute(
          "INSERT INTO calls "
              + records.select(
                  records.rowCount() * load / loads, records.rowCount() * (load + 1) / loads));
    }
    spark.execute("INSERT INTO cells " + CallRecords.selectCells());
    String watched =
        IntStream.range(0, 3 * WATCHED_CASES)
            .mapToObj(i -> "(%s, '%s')".formatted(i / 3, records.number(7919L * i)))
            .collect(Collectors.joining(", "));
    spark.execute("INSERT INTO watched VALUES " + watched);
  }

  @Override
  public void use() {
    useDatabase();
    if (!spark.session().catalog().tableExists("watched")) {
      create("calls", CallRecords.COLUMNS, Map.of("SORT_COLUMNS", "ts"), List.of("caller"));
      create("cells", "cell int, town string, mast string", Map.of(), List.of());
      create("watched", "case_id int, phone string", Map.of(), List.of());
    }
  }
}
