package io.carbyne.spark.change;

import io.carbyne.core.connect.CommitMessage;
import io.carbyne.core.connect.RowChangeOperation;
import io.carbyne.core.connect.RowChangeOperation.RowCounts;
import io.carbyne.core.expr.Expr;
import io.carbyne.spark.data.Serialized;
import org.apache.spark.sql.connector.write.WriterCommitMessage;

/** Runs and commits one attempt at a DELETE, UPDATE or MERGE. */
public final class ChangeWrite extends ChangeJob {
  private RowCounts counts = RowCounts.NONE;

  public ChangeWrite(RowChangeOperation change) {
    super(change);
  }

  public RowCounts counts() {
    return counts;
  }

  @Override
  public void deleteWhere(Expr condition) {
    counts = change.deleteWhere(condition);
  }

  @Override
  public void commit(WriterCommitMessage[] messages) {
    counts = change.commit(Serialized.openAll(messages, CommitMessage.class));
  }
}
