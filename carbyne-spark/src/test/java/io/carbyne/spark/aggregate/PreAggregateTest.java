package io.carbyne.spark.aggregate;

import static io.carbyne.spark.testing.TestSpark.rows;
import static io.carbyne.spark.testing.TestSpark.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.maintain.Verifier;
import io.carbyne.format.file.DataFileReader;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.spark.testing.TestSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** What pre-aggregates keep in their files. */
class PreAggregateTest {
  private final SparkSession spark = TestSpark.fresh();

  @Test
  void anErasedValueIsInNoPreAggregate() {
    String query = "SELECT who, max(note), sum(n) FROM people GROUP BY who";
    run(
        spark,
        "CREATE TABLE people (who string, note string, n int) USING carbyne",
        "INSERT INTO people VALUES ('Wilhelmina', 'Zanzibar', 1), ('Bo', 'a', 2)",
        "INSERT INTO people VALUES ('Cy', 'b', 3)",
        "CREATE MATERIALIZED VIEW kept AS " + query,
        "CREATE MATERIALIZED VIEW late WITH DEFERRED REFRESH AS " + query,
        "REFRESH MATERIALIZED VIEW late",
        "CREATE MATERIALIZED VIEW dropped AS " + query,
        "DROP MATERIALIZED VIEW dropped");
    assertThat(storedValues()).contains("Wilhelmina", "Zanzibar");
    run(
        spark,
        "DELETE FROM people WHERE n = 1",
        "ALTER TABLE people COMPACT 'PURGE'",
        "CLEAN FILES FOR TABLE people OPTIONS ('force'='true')");
    assertThat(storedValues()).contains("Bo", "Cy").doesNotContain("Wilhelmina", "Zanzibar");
    assertThat(rows(spark, query)).containsExactlyInAnyOrder("Bo|a|2", "Cy|b|3");
  }

  /** Decoded, since an encoding could hide a value from a search of the bytes. */
  private static String storedValues() {
    StringBuilder values = new StringBuilder();
    Path folder = TestSpark.warehouse().resolve("people");
    for (Path path : derivedFiles(folder)) {
      try (DataFileReader file =
          DataFileReader.open(LocalStorage.at(folder).open(folder.relativize(path).toString()))) {
        file.scan(file.schema())
            .forEach(
                batch ->
                    batch
                        .columns()
                        .forEach(
                            column ->
                                IntStream.range(0, column.size())
                                    .forEach(row -> values.append(column.value(row)))));
      }
    }
    return values.toString();
  }

  private static List<Path> derivedFiles(Path folder) {
    return TestSpark.files(folder).stream()
        .filter(path -> path.toString().endsWith(".derived"))
        .toList();
  }

  @Test
  void manyLoadsLeaveFewFiles() {
    run(
        spark,
        "CREATE TABLE t (k int, v int) USING carbyne",
        "CREATE MATERIALIZED VIEW m AS SELECT k, sum(v) FROM t GROUP BY k");
    for (int load = 0; load < 10; load++) {
      spark.sql("INSERT INTO t VALUES (%s, %s)".formatted(load % 2, load));
    }
    spark.sql("DELETE FROM TABLE t WHERE SEGMENT.ID IN (3)");
    assertThat(TestSpark.table("t").snapshot().derived().files()).hasSize(3);
    assertThat(rows(spark, "EXPLAIN SELECT k, sum(v) FROM t GROUP BY k").get(0))
        .contains("uses: m (covers 9 of 9 files");
    assertThat(rows(spark, "SELECT k, sum(v) FROM t GROUP BY k"))
        .containsExactlyInAnyOrder("0|20", "1|22");
  }

  @Test
  void aDamagedOneIsPassedOverUntilItIsRebuilt() throws IOException {
    run(
        spark,
        "CREATE TABLE t USING carbyne AS SELECT 1 AS k, 5 AS v",
        "CREATE MATERIALIZED VIEW m AS SELECT k, sum(v), count(DISTINCT v) FROM t GROUP BY k");
    Files.delete(derivedFiles(TestSpark.warehouse().resolve("t")).get(0));
    // The first is merged on the driver, and the second by Spark.
    assertThat(rows(spark, "SELECT sum(v) FROM t")).containsExactly("5");
    assertThat(rows(spark, "SELECT k, count(DISTINCT v) FROM t GROUP BY k")).containsExactly("1|1");
    assertThat(Verifier.verify(TestSpark.table("t")).problems()).isNotEmpty();
    spark.sql("REBUILD DATAMAP m");
    assertThat(rows(spark, "EXPLAIN SELECT sum(v) FROM t").get(0)).contains("uses: m");
    assertThat(rows(spark, "SELECT sum(v) FROM t")).containsExactly("5");
    assertThat(derivedFiles(TestSpark.warehouse().resolve("t"))).hasSize(1);
  }

  /** The tests' heap of 3 GB leaves a task 192 MB for bitmaps, or some 850,000 scattered ids. */
  @Test
  void idsAreCountedAsPlainValuesWhereTheirBitmapsMightNotFit() {
    run(
        spark,
        "CREATE TABLE visits USING carbyne AS SELECT id % 2 AS k, id AS dense, xxhash64(id % 100) AS few, xxhash64(id) AS scattered FROM range(1000000)",
        "CREATE MATERIALIZED VIEW reach AS SELECT k, count(DISTINCT dense), count(DISTINCT few), count(DISTINCT scattered) FROM visits GROUP BY k");
    String tooLarge = "skips: reach (its bitmaps of ids may not fit in a task's memory)";
    assertThat(countPlan("dense")).contains("uses: reach");
    assertThat(countPlan("few")).contains("uses: reach");
    assertThat(countPlan("scattered")).contains(tooLarge).doesNotContain("bitmap_union");
    assertThat(rows(spark, "SELECT count(DISTINCT scattered) FROM visits"))
        .containsExactly("1000000");
  }

  private String countPlan(String column) {
    return rows(spark, "EXPLAIN SELECT k, count(DISTINCT " + column + ") FROM visits GROUP BY k")
        .get(0);
  }
}
