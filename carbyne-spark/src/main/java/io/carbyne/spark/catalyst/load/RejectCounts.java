package io.carbyne.spark.catalyst.load;

import io.carbyne.load.Rejects;
import java.io.Serializable;
import org.apache.spark.util.CollectionAccumulator;

/** Adds up what tasks rejected. A task that is retried is counted only once. */
record RejectCounts(CollectionAccumulator<RejectCounts.OfTask> reports) implements Serializable {

  record OfTask(int task, Rejects rejects) implements Serializable {}

  void report(int task, Rejects rejects) {
    reports.add(new OfTask(task, rejects));
  }

  Rejects total() {
    return reports.value().stream()
        .distinct()
        .map(OfTask::rejects)
        .reduce(Rejects.NONE, Rejects::plus);
  }
}
