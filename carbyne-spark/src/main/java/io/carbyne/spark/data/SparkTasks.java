package io.carbyne.spark.data;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.connect.Planner;
import io.carbyne.core.connect.task.ResultLimit;
import io.carbyne.core.connect.task.Scratch;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.format.CarbyneException;
import java.io.Serializable;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;

/** Runs the core's work in Spark's tasks. */
public record SparkTasks(JavaSparkContext context) implements Tasks {
  private static final int MAX_BYTES_IN_TASK = 32 << 10;

  public static SparkTasks of(SparkSession spark) {
    return new SparkTasks(JavaSparkContext.fromSparkContext(spark.sparkContext()));
  }

  /** A planner whose work runs in the tasks of the active session. */
  public static Planner planner() {
    return new Planner(of(SparkSession.active()));
  }

  @Override
  public Scratch scratch() {
    return ExecutorScratch.of(context.sc());
  }

  @Override
  public <T extends Serializable, R extends Serializable> List<R> map(
      List<T> inputs, Work<T, R> work) {
    int tasks = Math.min(inputs.size(), 64 * parallelism());
    return inputs.isEmpty()
        ? List.of()
        : unwrapping(
            () ->
                Serialized.collect(
                    Serialized.parallelize(context, inputs, tasks).map(work::apply)));
  }

  @Override
  public <T extends Serializable> Shared<T> share(T value, long bytes) {
    if (bytes <= MAX_BYTES_IN_TASK) {
      return Tasks.super.share(value, bytes);
    }
    Broadcast<T> shared = context.broadcast(value);
    return () -> shared.value();
  }

  @Override
  public ResultLimit resultLimit() {
    return SparkLimits.results(context.sc());
  }

  @Override
  public int parallelism() {
    return context.defaultParallelism();
  }

  /**
   * Runs a job, and rethrows a task's own error, which Spark would bury in a long report of the
   * job's failure.
   */
  public static <R> R unwrapping(Supplier<R> job) {
    try {
      return job.get();
    } catch (Exception e) {
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof CarbyneException ours) {
          throw new CarbyneException(ours.code(), requireNonNull(ours.getMessage()), e);
        }
      }
      throw e;
    }
  }
}
