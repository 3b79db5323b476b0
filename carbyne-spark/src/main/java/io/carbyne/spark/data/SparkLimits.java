package io.carbyne.spark.data;

import io.carbyne.core.connect.task.ResultLimit;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;

/**
 * The size limits beyond which Spark fails a job, for the optimizations that must stay below them.
 */
public final class SparkLimits {
  private SparkLimits() {}

  /**
   * Returns how much tasks may send to the driver. Half of Spark's limit is reserved for a result's
   * overhead. Kryo's buffer imposes no limit, since Spark streams a task's result through it.
   */
  public static ResultLimit results(SparkContext context) {
    long limit = context.conf().getSizeAsBytes("spark.driver.maxResultSize", "1g");
    return ResultLimit.ofHeap().atMost(limit > 0 ? limit / 2 : Long.MAX_VALUE);
  }

  /** The bytes of rows that the driver may send with one task. */
  public static long bytesToTask(SparkContext context) {
    return (context.conf().getLong("spark.rpc.message.maxSize", 128) << 20) / 2;
  }

  /** One task's share of its executor's heap. */
  public static long taskHeap(SparkContext context) {
    if (context.isLocal()) {
      return Runtime.getRuntime().maxMemory()
          / SparkContext$.MODULE$.numDriverCores(context.master());
    }
    // Without the setting, an executor uses all of its machine's cores. One is subtracted because
    // Spark lists the driver too.
    int executors = Math.max(1, context.getExecutorMemoryStatus().size() - 1);
    int cores =
        context.conf().getInt("spark.executor.cores", context.defaultParallelism() / executors);
    return ((long) context.executorMemory() << 20) / Math.max(1, cores);
  }
}
