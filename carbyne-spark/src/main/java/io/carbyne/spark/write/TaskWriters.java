package io.carbyne.spark.write;

import io.carbyne.core.connect.TableWriter;
import io.carbyne.core.connect.WriteHandle;
import io.carbyne.core.connect.task.Scratch;
import io.carbyne.spark.data.ExecutorScratch;
import java.io.Serializable;
import org.apache.spark.sql.SparkSession;

/** Opens a write's files inside an executor. */
public record TaskWriters(WriteHandle handle, Scratch scratch) implements Serializable {
  public static TaskWriters of(SparkSession spark, WriteHandle handle) {
    return new TaskWriters(handle, ExecutorScratch.of(spark.sparkContext()));
  }

  public TableWriter open() {
    return handle.newWriter(scratch);
  }
}
