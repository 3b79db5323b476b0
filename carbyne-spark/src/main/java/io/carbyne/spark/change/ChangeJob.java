package io.carbyne.spark.change;

import io.carbyne.core.connect.RowChangeOperation;
import io.carbyne.core.expr.Expr;
import io.carbyne.spark.write.TaskWriters;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.write.DeltaBatchWrite;
import org.apache.spark.sql.connector.write.DeltaWriterFactory;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.WriterCommitMessage;

/** What Spark runs for a DELETE, UPDATE or MERGE on a {@link ChangeTarget}. */
public abstract class ChangeJob implements DeltaBatchWrite {
  public final RowChangeOperation change;

  public ChangeJob(RowChangeOperation change) {
    this.change = change;
  }

  /** A DELETE whose whole condition the scan can decide needs none of Spark's operators. */
  public abstract void deleteWhere(Expr condition);

  @Override
  public DeltaWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
    TaskWriters writers = TaskWriters.of(SparkSession.active(), change.handle());
    return (partition, task) -> new ChangeWriter(writers);
  }

  /** Attempts write files of their own, and the commit names those of one attempt. */
  @Override
  public boolean useCommitCoordinator() {
    return false;
  }

  /** Whoever runs the transaction aborts it. */
  @Override
  public void abort(WriterCommitMessage[] messages) {}
}
