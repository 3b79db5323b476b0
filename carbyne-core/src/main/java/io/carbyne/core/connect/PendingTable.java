package io.carbyne.core.connect;

import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.txn.NewTable;

/**
 * A table that is created, or replaces another table, in the same commit as its first rows. The
 * caller may write the rows in its {@link #transaction}, and then calls {@link #finish} or {@link
 * #abort}.
 */
public final class PendingTable {
  private final TableTransaction transaction;
  private final Runnable finish;
  private final Runnable abort;

  private PendingTable(TableTransaction transaction, Runnable finish, Runnable abort) {
    this.transaction = transaction;
    this.finish = finish;
    this.abort = abort;
  }

  static PendingTable toCreate(TableHandle table, TableDefinition definition) {
    NewTable creation = new NewTable(table.table(), definition);
    return new PendingTable(
        new TableTransaction(table.withoutStatement(), creation.transaction()),
        creation::finish,
        creation::abort);
  }

  static PendingTable toReplace(TableTransaction transaction, TableDefinition definition) {
    return new PendingTable(
        transaction, () -> transaction.replaceUnlessWritten(definition), transaction::abort);
  }

  /** The first rows are an insert in this transaction, with the new table's definition. */
  public TableTransaction transaction() {
    return transaction;
  }

  /** Commits the table with no rows, unless an insert has committed it. */
  public void finish() {
    finish.run();
  }

  /** Deletes what was written, unless the commit succeeded or its outcome is unknown. */
  public void abort() {
    abort.run();
  }
}
