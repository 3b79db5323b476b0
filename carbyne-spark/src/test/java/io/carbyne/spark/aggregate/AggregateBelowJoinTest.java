package io.carbyne.spark.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.spark.testing.TestSpark;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table that is aggregated before its joins gives what Spark gives on plain rows. */
class AggregateBelowJoinTest {
  private static final String PUSHED = "aggregated in the scan";

  private static SparkSession spark;
  private static Oracle oracle;

  /** Some keys of {@code dim} repeat, some are null, and the key 0 is missing. */
  @BeforeAll
  static void load() {
    spark = TestSpark.fresh();
    spark.sql(RandomAggregates.rows(0, 70_000)).localCheckpoint().createOrReplaceTempView("plain");
    TestSpark.run(
        spark,
        "CREATE TABLE t USING carbyne AS SELECT * FROM plain",
        "CREATE TABLE dim USING carbyne AS SELECT nullif(int(1 + id % 7), 7) AS dk, int(id) AS weight, IF(id % 4 = 0, NULL, 'n' || id % 3) AS name FROM range(11)");
    oracle = new Oracle(spark, "t");
  }

  @AfterEach
  void resetSettings() {
    spark.conf().set("spark.sql.ansi.enabled", true);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void randomQueriesAgree(boolean ansi) {
    spark.conf().set("spark.sql.ansi.enabled", ansi);
    RandomAggregates random = new RandomAggregates(ansi ? 5 : 6);
    List<String> plans = new ArrayList<>();
    for (int i = 0; i < 12 * Oracle.FACTOR; i++) {
      List<String> keys =
          random.some(
              0, 2, () -> random.pick("name", "weight % 2", "s", "b", "k + weight", "year(day)"));
      String join =
          random.pick(
              "JOIN dim ON k = dk",
              "LEFT JOIN dim ON k = dk AND b",
              "JOIN dim ON k < dk",
              "FULL JOIN dim ON k = dk");
      plans.add(
          oracle.check(
              RandomAggregates.query(
                      keys,
                      random.some(1, 2, random::measure),
                      random.oneIn(2) ? "(weight > 3 OR b)" : "")
                  .replace("@", "@ " + join)));
    }
    assertThat(plans)
        .filteredOn(plan -> plan.contains(PUSHED))
        .hasSizeGreaterThan(plans.size() / 4);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT name, sum(price * (1 - rate)), avg(l), count(*), min(u), sum(price / 2) FROM @ JOIN dim ON k = dk GROUP BY name",
        "SELECT s, sum(CASE name WHEN 'n1' THEN price WHEN 'n2' THEN rate END), avg(IF(weight > k, small, NULL)), sum(IF(name IS NULL, 1, 0)) FROM dim RIGHT JOIN @ ON k = dk GROUP BY s",
        "SELECT count(name), max(weight + k), min(IF(weight > 2, u, name)), count(i) FILTER (WHERE weight > 4), count(DISTINCT name), median(weight) FROM @ LEFT JOIN dim ON k = dk",
        "SELECT name, b, sum(price), grouping_id() FROM @ JOIN dim ON k = dk GROUP BY CUBE (name, b)",
        "SELECT DISTINCT a.name, z.name FROM dim a JOIN @ ON k = a.dk JOIN dim z ON t % 5 = z.weight",
        "SELECT s, sum(i) FROM @ ANTI JOIN dim ON k = dk GROUP BY s",
        "SELECT s, sum(i) FROM @ JOIN dim ON k = dk WHERE weight + t IN (SELECT weight FROM dim) GROUP BY s",
        "SELECT sum(v), count(*) FROM (SELECT price + 1 AS v, upper(s) AS c, k FROM @) JOIN dim ON k = dk AND c > name",
        "SELECT x.s, sum(x.i) FROM @ x JOIN (SELECT k FROM @ WHERE id < 30) y ON x.k = y.k GROUP BY 1",
        "SELECT count(*), sum(i) FROM @ JOIN dim ON k = dk AND weight + k > 100",
        "SELECT sum(full), avg(full) FROM @ CROSS JOIN dim"
      })
  void queriesOfEveryShapeAgree(String query) {
    assertThat(oracle.check(query)).contains(PUSHED);
  }

  @Test
  void aValueThatFailsOnlyOnRowsThatTheJoinDropsIsLeftToSpark() {
    assertThat(oracle.check("SELECT sum(100 div k) FROM @ JOIN dim ON k = dk"))
        .doesNotContain(PUSHED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT k, sum(100 div k) FROM @ GROUP BY ROLLUP (k) HAVING k > 0",
        "SELECT k, max(pmod(100, k)) FROM @ GROUP BY ROLLUP (k) HAVING k > 0",
        "SELECT sum(100 div k) FROM (SELECT k, k AS same FROM @) UNPIVOT (v FOR n IN (same)) WHERE v > 0"
      })
  void aValueDoesNotFailOnRowsThatAreDroppedAfterGroupingSets(String query) {
    oracle.check(query);
  }

  @Test
  void aPreAggregateOfTheFactTableAnswersAStarJoinAndARollup() {
    TestSpark.run(
        spark,
        "CREATE TABLE viewed USING carbyne AS SELECT * FROM plain",
        "CREATE MATERIALIZED VIEW by_k AS SELECT k, s, sum(price) FROM viewed GROUP BY k, s");
    Oracle viewed = new Oracle(spark, "viewed");
    assertThat(
            viewed.check(
                "SELECT name, sum(price), count(*) FROM @ JOIN dim ON k = dk GROUP BY name"))
        .contains("uses: by_k");
    assertThat(viewed.check("SELECT k, s, sum(price) FROM @ GROUP BY ROLLUP (k, s)"))
        .contains("uses: by_k");
  }
}
