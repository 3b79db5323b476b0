package io.carbyne.spark.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.spark.catalyst.exec.DriverPlanExec;
import io.carbyne.spark.testing.TestSpark;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Aggregates in the scan give what Spark gives on plain rows: values, types and errors. */
class AggregateOracleTest {
  private static final String PUSHED = "aggregated in the scan";
  private static SparkSession spark;
  private static Oracle oracle;

  @BeforeAll
  static void load() {
    spark = TestSpark.fresh();
    spark.conf().set("spark.sql.codegen.wholeStage", false);
    spark.sql(RandomAggregates.rows(0, 12_000)).localCheckpoint().createOrReplaceTempView("plain");
    TestSpark.run(
        spark,
        "CREATE TABLE t USING carbyne AS SELECT * FROM plain WHERE id < 11000",
        "INSERT INTO t SELECT * FROM plain WHERE id >= 11000");
    oracle = new Oracle(spark, "t");
  }

  @AfterEach
  void resetSettings() {
    TestSpark.run(spark, "SET spark.sql.ansi.enabled = true", "SET TIME ZONE 'UTC'");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void randomQueriesAgree(boolean ansi) {
    spark.conf().set("spark.sql.ansi.enabled", ansi);
    RandomAggregates random = new RandomAggregates(ansi ? 1 : 2);
    for (int i = 0; i < 25 * Oracle.FACTOR; i++) {
      spark
          .conf()
          .set(
              "spark.sql.session.timeZone",
              random.pick("UTC", "America/New_York", "Asia/Kolkata", "Australia/Lord_Howe"));
      List<String> measures = new ArrayList<>(random.some(1, ansi ? 3 : 6, random::measure));
      if (random.oneIn(5)) {
        measures.add(
            random.pick("count", "sum", "avg") + "(DISTINCT " + random.pick("k", "rate") + ")");
      }
      String query =
          RandomAggregates.query(
              random.some(0, 3, random::key), measures, random.oneIn(2) ? random.condition() : "");
      String plan = oracle.check(query);
      if (measures.stream().noneMatch(measure -> measure.matches(".*(upper|substr).*"))) {
        assertThat(plan)
            .as(query)
            .containsAnyOf(PUSHED, "answered on the driver", "LocalTableScan");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT s, sum(price) p FROM @ GROUP BY s HAVING count(*) > 1500 AND min(k) = 0 ORDER BY p DESC LIMIT 2 OFFSET 1",
        "SELECT u, sum(l) FROM @ GROUP BY u ORDER BY 2 DESC, 1 LIMIT 10",
        "SELECT id, sum(wide) FROM @ GROUP BY id ORDER BY 2 NULLS LAST, 1 LIMIT 7",
        "SELECT max(n), count(*) FROM (SELECT u, count(*) n FROM @ GROUP BY u)",
        "SELECT DISTINCT odd, x FROM @",
        "SELECT k, count(DISTINCT odd), sum(price), avg(wide), min(s), count(i) FROM @ GROUP BY k",
        "SELECT count(DISTINCT k), count(*), sum(i) FROM @ WHERE i + k > 200000",
        "SELECT k, count(DISTINCT k), sum(DISTINCT k), sum(huge % 7) FROM @ GROUP BY k",
        "SELECT s, median(i), percentile(d, array(0, 0.25, 1)), count(*), count(DISTINCT k) FROM @ GROUP BY s",
        "SELECT percentile_cont(0.75) WITHIN GROUP (ORDER BY price DESC) FILTER (WHERE b) FROM @",
        "SELECT median(k + 1), percentile(odd, 0.5) FROM @ WHERE i + k > 200000",
        "SELECT k, s, grouping_id(), count(*), sum(price), avg(i), min(k) FROM @ GROUP BY ROLLUP (k, s)",
        "SELECT upper(s), b, count(DISTINCT k), median(t), sum(i) FILTER (WHERE b) FROM @ GROUP BY CUBE (upper(s), b)",
        "SELECT k, count(*) FROM @ WHERE i + k > 200000 GROUP BY GROUPING SETS ((k), (), (k))",
        "SELECT min(u COLLATE UTF8_LCASE), max(u COLLATE UTF8_LCASE) FROM (SELECT u, count(*) n FROM @ GROUP BY u) WHERE n > 0",
        "SELECT string(odd), count(*) FROM @ GROUP BY 1",
        "SELECT s COLLATE UTF8_LCASE = 'AB', count(*) FROM @ GROUP BY 1",
        "SELECT k, sum(i) FROM @ GROUP BY k HAVING sum(i) > (SELECT avg(i) FROM @)",
        "SELECT * FROM (SELECT k, avg(price) FROM @ GROUP BY k) JOIN (SELECT k, count(s) FROM @ WHERE b GROUP BY k) USING (k)",
        "SELECT id FROM @ a WHERE price > (SELECT 1999 * avg(rate) * 99 FROM @ b WHERE a.k = b.k)",
        "SELECT id, (SELECT count(*) FROM @ b WHERE b.run = a.i AND st.tag > 'a') FROM @ a WHERE id < 9000 AND i < 300",
        "SELECT sum(t + t), sum(try_add(t, t)) FROM @ WHERE t < 60 AND t > -60",
        "SELECT count(*), sum(i), avg(price), min(s) FROM @ WHERE i + k > 200000"
      })
  void queriesOfEveryShapeAgree(String query) {
    assertThat(oracle.check(query)).contains(PUSHED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 'all', count(*) FROM @ WHERE id < 0 GROUP BY 1",
        "SELECT (SELECT max(k) FROM @), min(i) FROM @ WHERE id < 0 GROUP BY 1",
        "SELECT count(DISTINCT 1), sum(DISTINCT 5), count(*) FROM @ WHERE id < 0",
        "SELECT count(*), count(i), max(k) FROM @ WHERE id < 0"
      })
  void statisticsMakeNoGroupOutOfNoRows(String query) {
    assertThat(oracle.check(query)).contains("from statistics");
  }

  /** Spark groups by the constant 0 in place of any others, and that is also round's scale. */
  @Test
  void aConstantKeyLeavesEqualConstantsInTheResultsAlone() {
    assertThat(oracle.check("SELECT 'all', round(avg(k)), bround(max(price), 0) FROM @ GROUP BY 1"))
        .contains("MergeOnDriver");
  }

  @Test
  void functionsOnTheDriverSeeTheNullsInsideNestedValues() {
    TestSpark.run(
        spark,
        "CREATE TABLE holes USING carbyne AS SELECT array(1, NULL) AS a, map('k', int(NULL)) AS m, named_struct('n', int(NULL)) AS st");
    String query =
        "SELECT hash(a) = hash(array(1)), hash(st) = hash(int(NULL)), string(transform(a, v -> v + 1)), string(map_values(transform_values(m, (k, v) -> v + 1))), exists(a, v -> v IS NULL) FROM holes";
    assertThat(spark.sql(query).queryExecution().executedPlan()).isInstanceOf(DriverPlanExec.class);
    assertThat(TestSpark.rows(spark, query)).containsExactly("true|true|[2, null]|[null]|true");
  }

  /** Keys repeat where the samples fall, and nowhere else. */
  @Test
  void tooLowAnEstimateEndsInAShuffle() {
    spark.sql(
        "CREATE TABLE skewed USING carbyne AS SELECT IF(id % 500000 BETWEEN 245000 AND 255000, 0, id) AS k, id % 7 AS v, id * 4000000000 AS big FROM range(0, 1000000, 1, 1)");
    String query = "SELECT count(*), sum(n) FROM (SELECT k, sum(v) AS n FROM skewed GROUP BY k)";
    assertThat(spark.sql(query).queryExecution().executedPlan()).isInstanceOf(DriverPlanExec.class);
    assertThat(TestSpark.rows(spark, query)).containsExactly("979998|2999997");
    // In tasks too, the errors are Spark's own.
    assertThatThrownBy(
            () -> TestSpark.rows(spark, "SELECT v, max(big * k) FROM skewed GROUP BY v, k % 2"))
        .hasMessageContaining("ARITHMETIC_OVERFLOW");
    assertThatThrownBy(() -> TestSpark.rows(spark, "SELECT sum(big) FROM skewed"))
        .hasMessageContaining("ARITHMETIC_OVERFLOW");
    assertThatThrownBy(
            () -> TestSpark.rows(spark, "SELECT k, sum(k / v) FROM skewed GROUP BY 1, big"))
        .hasMessageContaining("DIVIDE_BY_ZERO");
  }

  /** Spark fails a task that is larger than a message can be, and these rows would be in one. */
  @Test
  void rowsTooLargeToSendFromTheDriverAreMadeInTasks() {
    String query = "SELECT repeat('x', 9000 + int(count(*))) AS wide FROM t GROUP BY id";
    for (String rows : List.of(query, query + " HAVING id < 10")) {
      SparkPlan plan = spark.sql(rows).queryExecution().executedPlan();
      assertThat(plan).isInstanceOf(DriverPlanExec.class);
      long count = plan.execute().count();
      assertThat(count).isEqualTo(rows.equals(query) ? 12_000 : 10);
      assertThat(plan.metrics().apply("numOutputRows").value())
          .as("rows made on the driver")
          .isEqualTo(rows.equals(query) ? 0 : count);
    }
  }

  @Test
  void aWallClockTimeThatIsShownTwiceIsTheEarlierInstant() {
    TestSpark.run(
        spark,
        "SET TIME ZONE 'Europe/London'",
        "CREATE TABLE twice USING carbyne AS SELECT TIMESTAMP_NTZ '2024-10-27 01:30:00' AS n");
    assertThat(TestSpark.rows(spark, "SELECT unix_seconds(max(CAST(n AS timestamp))) FROM twice"))
        .containsExactly("1729989000");
  }
}
