package io.carbyne.spark.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.ResultLimit;
import io.carbyne.core.aggregate.AggregateSplit;
import io.carbyne.core.aggregate.Gathered;
import io.carbyne.spark.aggregate.MergeOnDriverExec;
import io.carbyne.spark.read.PartialScan;
import io.carbyne.spark.testing.TestSpark;
import java.util.function.LongConsumer;
import org.apache.spark.SparkConf;
import org.apache.spark.serializer.KryoSerializer;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import scala.reflect.ClassTag$;

/** Partial results on their way to the driver stay within what Spark can carry. */
class SparkLimitsTest {
  private static final String MAX_RESULT_SIZE = "spark.driver.maxResultSize";

  /** There are few groups, but their keys take 3 MB, and there is enough to read to need a job. */
  private static final String QUERY =
      "SELECT max(length(k)), sum(n) FROM (SELECT k, count(*) AS n FROM wide GROUP BY k)";

  private static SparkSession spark;

  @BeforeAll
  static void load() {
    spark = TestSpark.fresh();
    spark.sql(
        "CREATE TABLE wide USING carbyne AS SELECT rpad(id % 3000, 1000, 'x') AS k FROM range(0, 36000, 1, 1)");
  }

  @Test
  void aTaskGivesUpOnWhatKryoCannotSend() {
    SparkConf settings = new SparkConf().set("spark.kryoserializer.buffer.max", "1m");
    KryoSerializer kryo = new KryoSerializer(settings);
    LogicalPlan leaf = spark.sql(QUERY).queryExecution().optimizedPlan().collectLeaves().head();
    AggregateSplit split =
        ((PartialScan) ((DataSourceV2ScanRelation) leaf).scan()).scan().splits(1).get(0);
    LongConsumer send =
        allowance ->
            kryo.newInstance()
                .serialize(
                    Parcel.of(Gathered.of(split, allowance, Long.MAX_VALUE)),
                    ClassTag$.MODULE$.Any());

    assertThatThrownBy(() -> send.accept(ResultLimit.ofHeap().shareOf(1)))
        .hasMessageContaining("Buffer overflow");
    send.accept(SparkLimits.results(settings, kryo).shareOf(1));
  }

  @Test
  void aQueryShufflesWhatTheDriverWouldRefuse() {
    SparkConf settings = spark.sparkContext().conf();
    settings.set(MAX_RESULT_SIZE, "1m");
    try {
      assertThat(spark.sql(QUERY).queryExecution().executedPlan())
          .isInstanceOf(MergeOnDriverExec.class);
      assertThat(TestSpark.rows(spark, QUERY)).containsExactly("1000|36000");
    } finally {
      settings.remove(MAX_RESULT_SIZE);
    }
  }
}
