package io.carbyne.spark.catalyst.exec;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import io.carbyne.core.connect.Planner;
import io.carbyne.core.connect.ShuffledAggregate;
import io.carbyne.core.connect.Split;
import io.carbyne.core.connect.SplitReader;
import io.carbyne.core.connect.task.Piece;
import io.carbyne.core.connect.task.Scratch;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import io.carbyne.spark.data.Serialized;
import io.carbyne.spark.data.SparkBatch;
import io.carbyne.spark.data.SparkTasks;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.HashPartitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.reflect.ClassTag$;

/**
 * Runs an aggregate of many groups in two stages of tasks, and sends columns through Spark's
 * shuffle between them. The shuffle is not an exchange of the plan, since adaptive execution would
 * take its count of pieces for a count of rows, and drop limits and sorts that are needed.
 */
public final class ShuffledPlanExec extends CorePlanExec {
  private static final long serialVersionUID = 1;

  public ShuffledPlanExec(Query query) {
    super(query);
  }

  @Override
  public boolean supportsColumnar() {
    return true;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    throw new IllegalStateException("A shuffled aggregate is always columnar");
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    SparkTasks tasks = SparkTasks.of(session());
    Planner planner = new Planner(tasks);
    ShuffledAggregate work = planner.shuffle(query.core()).orElseThrow();
    List<Split> splits = planner.splits(query.core().leaves().get(0), tasks.parallelism());
    postDriverMetrics();
    Stages stages =
        new Stages(
            work,
            schema(),
            tasks.scratch(),
            metric(ROWS_SCANNED),
            metric(BYTES_READ),
            metric(OUTPUT_ROWS));
    RDD<Tuple2<Integer, byte[]>> pieces =
        Serialized.parallelize(tasks.context(), splits, Math.max(1, splits.size()))
            .flatMap(stages::partition)
            .rdd();
    // Told these types, Spark shuffles with Kryo. Java's serialization would keep the pieces it has
    // written.
    return JavaPairRDD.fromRDD(
            pieces,
            ClassTag$.MODULE$.<Integer>apply(int.class),
            ClassTag$.MODULE$.<byte[]>apply(byte[].class))
        .repartitionAndSortWithinPartitions(new HashPartitioner(work.mergeTaskCount()))
        .mapPartitions(stages::merge)
        .rdd();
  }

  @Override
  public String nodeName() {
    return "MergeInTasks";
  }

  @Override
  public SparkPlan doCanonicalize() {
    return new ShuffledPlanExec(query.canonicalized());
  }

  /** What the tasks run. */
  private record Stages(
      ShuffledAggregate work,
      StructType columns,
      Scratch scratch,
      SQLMetric rowsScanned,
      SQLMetric bytesRead,
      SQLMetric outputRows)
      implements Serializable {
    Iterator<Tuple2<Integer, byte[]>> partition(Split split) {
      TaskContext task = TaskContext.get();
      SplitReader partials = work.open(split);
      task.addTaskCompletionListener(
          (TaskCompletionListener)
              ended -> {
                rowsScanned.add(partials.metrics().rowsScanned());
                bytesRead.add(partials.metrics().bytesRead());
                partials.close();
              });
      return Iterators.transform(
          work.partition(partials),
          piece -> {
            task.killTaskIfInterrupted();
            return new Tuple2<>(piece.bucket(), piece.rows());
          });
    }

    Iterator<ColumnarBatch> merge(Iterator<Tuple2<Integer, byte[]>> pieces) {
      TaskContext task = TaskContext.get();
      BatchReader groups =
          work.merge(
              Iterators.transform(pieces, piece -> new Piece(piece._1(), piece._2())),
              SparkTaskMemory.of(task),
              scratch);
      task.addTaskCompletionListener((TaskCompletionListener) ended -> groups.close());
      SparkBatch views = new SparkBatch(columns);
      return new AbstractIterator<>() {
        @Override
        protected @Nullable ColumnarBatch computeNext() {
          task.killTaskIfInterrupted();
          Batch batch = groups.next();
          if (batch == null) {
            return endOfData();
          }
          outputRows.add(batch.rowCount());
          return views.view(batch);
        }
      };
    }
  }
}
