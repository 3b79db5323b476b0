package io.carbyne.spark;

import static io.carbyne.spark.testing.TestSpark.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.testing.TestSpark;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanHelper;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A top-N of wide rows, whose tasks read the sort column first, loses no row. */
class TopNTest implements AdaptiveSparkPlanHelper {
  private static SparkSession spark;

  /** The table has deleted rows, and older files with a narrower column and a missing one. */
  @BeforeAll
  static void load() {
    spark = TestSpark.fresh();
    String values =
        "id, nullif(hash(id) % 5000, 7) AS n, elt(int(id % 4) + 1, 'NaN', '0', '-0', '1.5')::double AS odd, repeat(string(id), 30) AS pad";
    TestSpark.run(
        spark,
        "CREATE TABLE t USING carbyne AS SELECT " + values + " FROM range(70000)",
        "ALTER TABLE t ALTER COLUMN n TYPE bigint",
        "ALTER TABLE t ADD COLUMN added int DEFAULT 5",
        "INSERT INTO t SELECT " + values + ", nullif(int(id % 9), 0) FROM range(70000, 72000)",
        "DELETE FROM t WHERE n > 4900");
    spark.table("t").localCheckpoint().createOrReplaceTempView("plain");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "n DESC, id LIMIT 50 OFFSET 3",
        "n, id LIMIT 2",
        "n, id LIMIT 100",
        "odd, id DESC LIMIT 20",
        "odd DESC, id LIMIT 20",
        "added DESC, id LIMIT 1000"
      })
  void tiesAndNullsAreKept(String order) {
    assertThat(rows(spark, "SELECT * FROM t ORDER BY " + order))
        .isEqualTo(rows(spark, "SELECT * FROM plain ORDER BY " + order));
  }

  @Test
  void theScanGivesSparkFewRows() {
    Dataset<Row> result = spark.sql("SELECT * FROM t ORDER BY n DESC LIMIT 10");
    result.collectAsList();
    assertThat(Scala.list(collectLeaves(result.queryExecution().executedPlan())))
        .singleElement()
        .satisfies(
            scan -> {
              assertThat(scan.nodeName()).startsWith("BatchScan");
              assertThat(scan.metrics().apply("numOutputRows").value()).isBetween(10L, 200L);
            });
  }
}
