package io.carbyne.core.connect;

import io.carbyne.core.meta.Lease;
import io.carbyne.core.meta.MaintenanceSetting;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.StreamMark;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.core.stream.MicroBatch;
import io.carbyne.core.txn.Load;
import io.carbyne.core.txn.Transaction;
import io.carbyne.format.CarbyneException;
import java.util.List;
import java.util.Map;

/**
 * One attempt at a write, which makes one commit or none. Every write takes the same three steps:
 *
 * <ol>
 *   <li>The engine's coordinator begins an operation here, and sends its {@link WriteHandle} to the
 *       tasks.
 *   <li>Each task writes with a {@link TableWriter}, and sends back a {@link CommitMessage}.
 *   <li>The coordinator commits the operation, with the message of one attempt of each task.
 * </ol>
 */
public final class TableTransaction {
  private final TableHandle table;
  private final Transaction transaction;
  private boolean hasInsert;

  TableTransaction(TableHandle table, Transaction transaction) {
    this.table = table;
    this.transaction = transaction;
  }

  public TableHandle table() {
    return table;
  }

  /** The version that the transaction began at. */
  public Snapshot snapshot() {
    return transaction.begin();
  }

  /** The rows of that version, with the columns that {@link #evolve} has given them. */
  public Snapshot evolvedSnapshot() {
    return transaction.readable();
  }

  /** Makes new or wider columns part of the commit. They must derive from {@link #snapshot}'s. */
  public void evolve(TableDefinition evolved) {
    transaction.evolve(evolved);
  }

  /** Begins an append or an overwrite of rows that have the table's columns. */
  public InsertOperation insert(InsertOperation.Kind kind) {
    return insert(kind, transaction.definition());
  }

  /**
   * Begins an append or an overwrite of rows that have another definition, which is committed with
   * them. If it has the table's id, the table's columns evolve to it. If not, it replaces the
   * table.
   */
  public InsertOperation insert(InsertOperation.Kind kind, TableDefinition definition) {
    hasInsert = true;
    Load load = new Load(transaction);
    boolean sameTable = definition.id().equals(snapshot().definition().id());
    return new InsertOperation(
        kind,
        sameTable ? load.evolvingTo(definition) : load.replacingTable(definition),
        this::maintain);
  }

  private void maintain() {
    table.maintenance().afterWrite(transaction.begin(), transaction.end());
  }

  /**
   * Says that the write depends on the rows of a scan, so it runs again if another commit changes
   * those. A scan of another table or of an earlier version has no effect. A DELETE, an UPDATE or a
   * MERGE that names no scan counts as having read every row.
   */
  public void read(ScanNode scan) {
    Snapshot version = scan.target().snapshot();
    if (scan.isOfSnapshot()
        && scan.target().table().storage().equals(table.storage())
        && version.version() >= snapshot().version()) {
      transaction.read(version, scan.requestedRows());
    }
  }

  void replaceUnlessWritten(TableDefinition replacement) {
    if (!hasInsert) {
      new Load(transaction).replacingTable(replacement).commit("REPLACE TABLE", List.of());
    }
  }

  /** Begins a DELETE, an UPDATE or a MERGE. */
  public RowChangeOperation changeRows(RowChangeOperation.Kind kind) {
    return new RowChangeOperation(transaction, kind, table.tasks(), this::maintain);
  }

  /**
   * Begins one batch of a stream. Refuses a stream that has lost its lease, or whose batch
   * disagrees with those already committed.
   *
   * @param session the settings that count where the table has no property
   */
  public MicroBatchOperation microBatch(
      Lease lease, StreamMark.Epoch epoch, Map<MaintenanceSetting, String> session) {
    return new MicroBatchOperation(new MicroBatch(transaction, lease, epoch, session));
  }

  /**
   * Creates the error for a conflict with another commit. {@link TableHandle#runWithRetries}
   * retries the write when it sees this error.
   *
   * @param what happened to the table, as in "had its columns changed"
   */
  public CarbyneException conflict(String what) {
    return transaction.conflict(what);
  }

  /** Deletes the files that were written, unless the commit succeeded or its outcome is unknown. */
  public void abort() {
    transaction.abort();
  }
}
