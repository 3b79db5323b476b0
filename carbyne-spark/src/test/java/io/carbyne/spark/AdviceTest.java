package io.carbyne.spark;

import static io.carbyne.spark.testing.TestSpark.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.testing.TestSpark;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanHelper;
import org.junit.jupiter.api.Test;

/** Runs the advice, and measures what the query then reads. */
class AdviceTest implements AdaptiveSparkPlanHelper {
  private final SparkSession spark = TestSpark.fresh();

  /** Only {@code id} and {@code at} follow the order of the rows. */
  private void createTrips(String clauses, int rows) {
    spark.sql(
        """
        CREATE TABLE trips USING carbyne %s AS
        SELECT id, timestamp_seconds(id * 10) AS at, xxhash64(id) AS ticket, pmod(hash(id, 1), 1000) AS x, pmod(hash(id, 2), 1000) AS `the y`,
          pmod(hash(id, 3), 30) AS shop, pmod(hash(id, 4), 30) AS kind, CAST(id %% 97 AS decimal(9, 2)) AS fare
        FROM range(0, %s, 1, 1)
        """
            .formatted(clauses, rows));
  }

  private List<Row> advice(String query) {
    return spark.sql("EXPLAIN ADVICE " + query).collectAsList();
  }

  private record Run(List<String> rows, long rowsScanned) {}

  private Run run(String query) {
    Dataset<Row> result = spark.sql(query);
    List<String> rows = result.collectAsList().stream().map(Row::toString).sorted().toList();
    return new Run(
        rows,
        Scala.list(
                collect(
                    result.queryExecution().executedPlan(), Scala.<SparkPlan>rewrite(node -> node)))
            .stream()
            .filter(node -> node.metrics().contains("rows scanned"))
            .mapToLong(node -> node.metrics().apply("rows scanned").value())
            .sum());
  }

  /** Follows the first option, which must hold some text. Returns the query's plan afterwards. */
  private String follow(String query, String expected) {
    Run before = run(query);
    List<Row> first =
        advice(query).stream().filter(row -> Objects.equals(row.getAs("option"), 1)).toList();
    List<String> statements = first.stream().map(row -> row.getString(0)).toList();
    assertThat(String.join("; ", statements)).as("%s", advice(query)).contains(expected);

    statements.forEach(spark::sql);

    Run after = run(query);
    long promised = first.get(0).<Long>getAs("rows_after");
    List<Row> again = advice(query);
    long read = again.get(0).<Long>getAs("rows_read");
    assertThat(after.rows).isEqualTo(before.rows).isNotEmpty();
    String plan = rows(spark, "EXPLAIN " + query).get(0);
    if (before.rowsScanned > 0) {
      assertThat(after.rowsScanned).as("rows scanned").isLessThanOrEqualTo(before.rowsScanned / 2);
    } else {
      // Rows that the driver finds while it plans are in no metric, but the plan counts them.
      assertThat(plan)
          .containsPattern("rows " + first.get(0).getAs("rows_read") + " -> " + read + "\\)");
    }
    assertThat(read)
        .as("rows read")
        .isLessThan(first.get(0).<Long>getAs("rows_read") / 2)
        .isBetween(promised / 4 - 16, promised * 2 + 16);
    assertThat(again)
        .as("advice once it is followed")
        .noneMatch(row -> statements.contains(String.valueOf(row.get(0))));
    return plan;
  }

  @Test
  void anIndexIsUsed() {
    createTrips("TBLPROPERTIES ('SORT_COLUMNS'='id')", 200_000);

    assertThat(
            follow(
                "SELECT * FROM trips WHERE ticket IN (xxhash64(7L), xxhash64(150007L))",
                "CREATE INDEX trips_ticket_lookup ON TABLE spark_catalog.default.trips (ticket) AS 'lookup'"))
        .contains("uses: trips_ticket_lookup");
    assertThat(
            follow("SELECT * FROM trips WHERE shop = 3 AND kind = 4", "(shop, kind) AS 'bitmap'"))
        .contains("uses: trips_shop_kind_bitmap");

    spark.sql("CREATE INDEX by_x ON trips (x) AS 'lookup' WITH DEFERRED REFRESH");
    assertThat(
            follow(
                "SELECT * FROM range(1) WHERE EXISTS (SELECT 1 FROM trips WHERE x = 5 AND ticket % 2 = 0) UNION ALL SELECT id FROM trips WHERE x = 5",
                "REFRESH INDEX by_x"))
        .contains("uses: by_x");
  }

  @Test
  void textAndArraysGetTheirOwnKindsOfIndex() {
    spark.sql(
        "CREATE TABLE notes USING carbyne AS SELECT id, concat('word', id % 500, ' more') AS note, array(id % 50, 77) AS tags FROM range(0, 60000, 1, 1)");

    assertThat(follow("SELECT id FROM notes WHERE TEXT_MATCH('note:word7')", "(note) AS 'lucene'"))
        .contains("uses: notes_note_lucene");
    assertThat(follow("SELECT id FROM notes WHERE array_contains(tags, 7)", "(tags) AS 'bitmap'"))
        .contains("uses: notes_tags_bitmap");
  }

  @Test
  void anOrderSkipsPages() {
    createTrips("", 800_000);

    follow(
        "SELECT id, fare FROM trips WHERE `the y` BETWEEN 300 AND 349",
        "SET TBLPROPERTIES ('SORT_COLUMNS'='the y'); OPTIMIZE");
    spark.sql("ALTER TABLE trips SET TBLPROPERTIES ('SORT_COLUMNS'='shop')");
    follow("SELECT id, fare FROM trips WHERE shop = 7", "OPTIMIZE");
    follow("SELECT id FROM trips WHERE x < 400 AND `the y` < 400 AND id % 100 = 0", "CLUSTER BY (");
  }

  @Test
  void aViewIsUsed() {
    createTrips("", 200_000);
    spark.sql(
        "CREATE TABLE shops USING carbyne AS SELECT CAST(id AS int) AS shop, id % 3 AS region FROM range(30)");

    assertThat(
            follow(
                "SELECT to_date(t.at), avg(tip) FROM (SELECT *, fare * 0.1 AS tip FROM trips) t WHERE kind = 2 GROUP BY 1",
                "SELECT date_trunc('day', at), kind, count(*), avg("))
        .contains("uses: trips_at_kind_totals");
    assertThat(
            follow(
                "SELECT region, sum(t.fare) FROM trips t JOIN shops s ON t.shop = s.shop GROUP BY region",
                "SELECT shop, count(*), sum(fare) FROM"))
        .contains("uses: trips_shop_totals");
  }

  @Test
  void itSaysWhyNothingWouldHelp() {
    createTrips("", 100_000);
    Map.of(
            "SELECT * FROM trips", "no filter",
            "SELECT * FROM trips WHERE x < 900", "pass the filter",
            "SELECT * FROM trips WHERE id = 5", "few rows",
            "SELECT max(x) FROM trips", "statistics answer",
            "SELECT ticket, sum(fare) FROM trips GROUP BY ticket", "No view",
            "SELECT * FROM trips VERSION AS OF 0 WHERE ticket = 1", "older versions",
            "SELECT * FROM range(3)", "no Carbyne table")
        .forEach(
            (query, reason) ->
                assertThat(rows(spark, "EXPLAIN ADVICE " + query))
                    .as(query)
                    .singleElement()
                    .asString()
                    .startsWith("NULL|")
                    .contains("Nothing would help", reason));

    assertThatThrownBy(() -> advice("DELETE FROM trips")).hasMessageContaining("Syntax error");
    assertThatThrownBy(() -> advice("FROM trips INSERT INTO trips SELECT *"))
        .hasMessageContaining("Syntax error");
    assertThat(rows(spark, "DESCRIBE HISTORY trips")).hasSize(1);
  }
}
