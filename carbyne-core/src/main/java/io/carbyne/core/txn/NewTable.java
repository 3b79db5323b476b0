package io.carbyne.core.txn;

import io.carbyne.core.log.Draft;
import io.carbyne.core.log.TableFolder;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.util.function.Consumer;

/**
 * A table that is created together with its first rows. Nobody sees it until that one commit, so a
 * writer that fails or dies leaves no table.
 */
public final class NewTable {
  private final Table table;
  private final Transaction transaction;

  /**
   * An empty marker file among the new data files. If another writer creates and drops a table here
   * meanwhile, that deletes the data files, and the missing marker reveals it.
   */
  private final String marker;

  private boolean committed;

  /** Refuses a location that is in use, before any row is written for it. */
  public NewTable(Table table, TableDefinition definition) {
    this.table = table;
    this.transaction = new Transaction(table, table.prepareCreation(definition), this);
    this.marker = transaction.folder() + "/creating";
    table.storage().createIfAbsent(marker, new byte[0]);
  }

  /** The transaction of the write that fills it. It begins at an empty table that is not stored. */
  public Transaction transaction() {
    return transaction;
  }

  Snapshot commit(Consumer<Draft> firstRows) {
    if (!table.exists() && !table.storage().exists(marker)) {
      throw filesDeleted();
    }
    Snapshot created = table.create(transaction.definition(), firstRows);
    if (undoIfFilesAreGone()) {
      throw filesDeleted();
    }
    committed = true;
    transaction.discard(marker);
    return created;
  }

  private boolean undoIfFilesAreGone() {
    try {
      return !table.storage().exists(marker) && table.dropIfUnused();
    } catch (CarbyneException e) {
      // The table is there, so its files must not be deleted as those of a failed write.
      throw new CarbyneException(
          ErrorCode.COMMIT_UNKNOWN,
          "The table at %s was created, but could not be checked (%s). Check it with carbyne verify."
              .formatted(table.storage().location(), e.getMessage()),
          e);
    }
  }

  private CarbyneException filesDeleted() {
    return new CarbyneException(
        ErrorCode.COMMIT_CONFLICT,
        "The files of the new table at %s were deleted while it was being created. Run the statement again."
            .formatted(table.storage().location()));
  }

  /** Creates the table with no rows, unless a write has created it. */
  public void finish() {
    if (!committed) {
      transaction.commit("CREATE TABLE", draft -> {});
      transaction.discard(transaction.folder());
    }
  }

  /** Deletes what was written, unless the commit succeeded or its outcome is unknown. */
  public void abort() {
    transaction.abort();
    table.storage().child(TableFolder.DATA).deleteIfEmpty();
    table.storage().deleteIfEmpty();
  }
}
