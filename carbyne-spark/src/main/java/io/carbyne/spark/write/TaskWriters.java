package io.carbyne.spark.write;

import io.carbyne.core.sort.Scratch;
import io.carbyne.core.write.TaskWriter;
import io.carbyne.core.write.WritePlan;
import io.carbyne.spark.data.ExecutorScratch;
import java.io.Serializable;
import org.apache.spark.sql.SparkSession;

/** Opens a write's files inside an executor. */
public record TaskWriters(WritePlan plan, Scratch scratch) implements Serializable {
  public static TaskWriters of(SparkSession spark, WritePlan plan) {
    return new TaskWriters(plan, ExecutorScratch.of(spark.sparkContext()));
  }

  public TaskWriter open() {
    return plan.newWriter(scratch.space());
  }
}
