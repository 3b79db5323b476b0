package io.carbyne.spark.change;

import io.carbyne.core.connect.RowChangeOperation;
import io.carbyne.core.expr.Expr;
import io.carbyne.spark.write.TaskWriters;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.write.DeltaBatchWrite;
import org.apache.spark.sql.connector.write.DeltaWriterFactory;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.WriterCommitMessage;

/** The batch write that Spark runs for a DELETE, UPDATE or MERGE on a {@link ChangeTarget}. */
public abstract class ChangeJob implements DeltaBatchWrite {
  public final RowChangeOperation change;

  public ChangeJob(RowChangeOperation change) {
    this.change = change;
  }

  /**
   * Deletes rows without any of Spark's operators, for a DELETE whose entire condition the scan can
   * evaluate.
   */
  public abstract void deleteWhere(Expr condition);

  @Override
  public DeltaWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
    TaskWriters writers = TaskWriters.of(SparkSession.active(), change.handle());
    return (partition, task) -> new ChangeWriter(writers);
  }

  /**
   * No coordinator is needed: each task attempt writes its own files, and the commit names those of
   * only one attempt.
   */
  @Override
  public boolean useCommitCoordinator() {
    return false;
  }

  /** Does nothing, because the code that runs the transaction aborts it. */
  @Override
  public void abort(WriterCommitMessage[] messages) {}
}
