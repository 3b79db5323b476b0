package io.carbyne.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.meta.Segment;
import io.carbyne.core.testing.TestTables;
import io.carbyne.core.txn.Table;
import io.carbyne.spark.testing.TestSpark;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StreamMaintenanceTest {
  @Test
  void aStreamThatEndsByItselfHasMaintainedItsSinkByThen(@TempDir Path checkpoint)
      throws Exception {
    SparkSession spark = TestSpark.fresh();
    spark.sql("CREATE TABLE origin USING carbyne AS SELECT id FROM range(0, 2, 1, 1)");
    spark.sql("CREATE TABLE sink (id bigint) USING carbyne");
    Table sink = TestSpark.table("sink");
    LongStream.range(0, 8).forEach(id -> TestTables.append(sink, TestTables.ids(id, id + 1)));

    spark
        .readStream()
        .table("origin")
        .writeStream()
        .trigger(Trigger.AvailableNow())
        .option("checkpointLocation", checkpoint.toString())
        .toTable("sink")
        .awaitTermination();

    assertThat(sink.snapshot().liveSegments())
        .map(Segment::rowCount)
        .containsExactlyInAnyOrder(8L, 2L);
  }
}
