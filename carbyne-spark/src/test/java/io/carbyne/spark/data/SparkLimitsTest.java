package io.carbyne.spark.data;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.spark.catalyst.exec.DriverPlanExec;
import io.carbyne.spark.testing.TestSpark;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** Partial results on their way to the driver stay within what Spark can carry. */
class SparkLimitsTest {
  private static final String MAX_RESULT_SIZE = "spark.driver.maxResultSize";

  /** There are few groups, but their keys take 3 MB, and there is enough to read to need a job. */
  private static final String QUERY =
      "SELECT max(length(k)), sum(n) FROM (SELECT k, count(*) AS n FROM wide GROUP BY k)";

  @Test
  void aQueryShufflesWhatTheDriverWouldRefuse() {
    SparkSession spark = TestSpark.fresh();
    spark.sql(
        "CREATE TABLE wide USING carbyne AS SELECT rpad(id % 3000, 1000, 'x') AS k FROM range(0, 36000, 1, 1)");
    SparkConf settings = spark.sparkContext().conf();
    settings.set(MAX_RESULT_SIZE, "1m");
    try {
      assertThat(spark.sql(QUERY).queryExecution().executedPlan())
          .isInstanceOf(DriverPlanExec.class);
      assertThat(TestSpark.rows(spark, QUERY)).containsExactly("1000|36000");
    } finally {
      settings.remove(MAX_RESULT_SIZE);
    }
  }
}
