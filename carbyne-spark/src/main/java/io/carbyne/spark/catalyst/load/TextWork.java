package io.carbyne.spark.catalyst.load;

import io.carbyne.core.connect.CommitMessage;
import io.carbyne.core.connect.TableWriter;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import io.carbyne.load.BadRecords;
import io.carbyne.load.FixedColumns;
import io.carbyne.load.TextTask;
import io.carbyne.spark.data.SparkBatch;
import io.carbyne.spark.data.SparkTypes;
import io.carbyne.spark.write.TaskWriters;
import java.io.Serializable;
import java.util.Collections;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.util.TaskCompletionListener;

/** Runs a task's CSV or JSON splits on an executor. */
record TextWork(Schema columns, BadRecords badRecords, RejectCounts counts)
    implements Serializable {

  /** Writes data files straight from the parsed vectors, without building Spark's rows. */
  CommitMessage write(TextTask task, FixedColumns fixed, TaskWriters writers) {
    TaskContext context = TaskContext.get();
    try (TableWriter files = writers.open()) {
      open(task)
          .forEach(
              batch -> {
                context.killTaskIfInterrupted();
                files.write(fixed.complete(batch));
              });
      return files.finish();
    }
  }

  /** The task's rows, for a shuffle. */
  Iterator<InternalRow> rows(TextTask task) {
    TaskContext context = TaskContext.get();
    BatchReader batches = open(task);
    context.addTaskCompletionListener((TaskCompletionListener) finished -> batches.close());
    SparkBatch views = new SparkBatch(SparkTypes.inQueries(columns));
    return new Iterator<>() {
      private Iterator<InternalRow> rows = Collections.emptyIterator();

      @Override
      public boolean hasNext() {
        Batch batch = rows.hasNext() ? null : batches.next();
        if (batch != null) {
          context.killTaskIfInterrupted();
          rows = views.view(batch).rowIterator();
        }
        return rows.hasNext();
      }

      @Override
      public InternalRow next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return rows.next();
      }
    };
  }

  private BatchReader open(TextTask task) {
    return task.open(badRecords, rejects -> counts.report(task.number(), rejects));
  }
}
