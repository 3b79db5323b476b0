package io.carbyne.spark.data;

import io.carbyne.core.connect.task.Scratch;
import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.spark.catalyst.shim.Sessions;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;

/**
 * A task's share of its executor's heap and scratch disk.
 *
 * @param concurrentTasks how many tasks share the heap, or 0 for one task per core
 */
public record ExecutorScratch(int concurrentTasks) implements Scratch {
  public static ExecutorScratch of(SparkContext context) {
    return new ExecutorScratch(
        context.isLocal()
            ? SparkContext$.MODULE$.numDriverCores(context.master())
            : context.getConf().getInt("spark.executor.cores", 0));
  }

  @Override
  public SortSpace space() {
    int tasks = concurrentTasks > 0 ? concurrentTasks : Runtime.getRuntime().availableProcessors();
    return SortSpace.shareOfHeap(tasks, Sessions.scratchFolder())
        .withEncryption(Sessions.encryptsSpills());
  }
}
