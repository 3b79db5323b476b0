package io.carbyne.core.txn;

import io.carbyne.core.log.Draft;
import io.carbyne.core.log.TableFolder;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One try at a change: the snapshot that it began at, and a folder for its files. Clean-up may take
 * that folder once the horizon has passed the beginning, so from then on it cannot commit.
 */
public final class Transaction {
  private static final int MAX_RERUNS = 20;
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

  private final Table table;
  private final Snapshot begin;
  private final String folder;
  private final @Nullable NewTable creation;
  private TableDefinition definition;
  private boolean mayBeCommitted;
  private boolean conflicted;

  public Transaction(Table table, Snapshot begin) {
    this(table, begin, null);
  }

  /** Given a creation, the commit is the table's first. */
  Transaction(Table table, Snapshot begin, @Nullable NewTable creation) {
    this.creation = creation;
    this.definition = begin.definition();
    this.table = table;
    this.begin = begin;
    this.folder = TableFolder.DATA + "/" + TableFolder.newWriteName(begin.version());
  }

  /** Runs work, and runs it anew on the newest snapshot if another's commit was in its way. */
  public static <T> T run(Table table, Snapshot first, Function<Transaction, T> work) {
    Transaction transaction = new Transaction(table, first);
    for (int reruns = 0; ; reruns++) {
      long started = System.nanoTime();
      try {
        return work.apply(transaction);
      } catch (Exception failure) {
        // Engines throw checked exceptions that they do not declare.
        Snapshot next = transaction.after(failure, reruns * (System.nanoTime() - started));
        if (next == null || reruns == MAX_RERUNS) {
          throw failure;
        }
        transaction = new Transaction(table, next);
      }
    }
  }

  /** Aborts, and gives the snapshot to try again on, if another try is worth making. */
  private @Nullable Snapshot after(Exception failure, long longestPauseNanos) {
    if (mayBeCommitted) {
      return null;
    }
    try {
      abort();
      if (conflicted) {
        // Rivals that all try again at once would let the same one lose every time.
        TimeUnit.NANOSECONDS.sleep(
            ThreadLocalRandom.current()
                .nextLong(1 + Math.min(LONGEST_PAUSE.toNanos(), longestPauseNanos)));
      }
      Snapshot latest = table.snapshot();
      // Clean-up takes files from under a transaction, which then fails in any of many ways.
      boolean overtaken = conflicted || latest.horizon() > begin.version();
      return overtaken && isOfSameTable(latest) ? latest : null;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return null;
    } catch (CarbyneException e) {
      failure.addSuppressed(e);
      return null;
    }
  }

  public Table table() {
    return table;
  }

  public Snapshot begin() {
    return begin;
  }

  /** The definition that its rows are written with. */
  public TableDefinition definition() {
    return definition;
  }

  /**
   * Makes new or wider columns part of the commit. They must derive from those at the beginning.
   */
  public void evolve(TableDefinition evolved) {
    if (!evolved.schema().equals(begin.definition().schema())) {
      definition = evolved;
    }
  }

  boolean evolves() {
    return !definition.equals(begin.definition());
  }

  /** The rows that it began at, with the columns that it writes. */
  public Snapshot readable() {
    return evolves() ? Draft.preview(begin, definition) : begin;
  }

  /** Adds any change of columns to a draft, and gives the definition that the table then has. */
  TableDefinition applyEvolution(Draft draft) {
    Snapshot base = draft.base();
    if (!evolves() || base.definition().schema().equals(definition.schema())) {
      return base.definition();
    }
    if (!base.definition().equals(begin.definition())
        || base.nextFieldId() != begin.nextFieldId()) {
      throw conflict("had its columns changed");
    }
    draft.define(definition);
    return definition;
  }

  /** Where its files go, inside the table. */
  public String folder() {
    return folder;
  }

  /** As {@link Table#commit}, if the table is the same and clean-up has not passed it. */
  public Snapshot commit(String operation, Consumer<Draft> change) {
    mayBeCommitted = true;
    try {
      if (creation != null) {
        return creation.commit(change);
      }
      return table.commit(
          operation,
          draft -> {
            requireInTime(draft.base());
            change.accept(draft);
          });
    } catch (CarbyneException e) {
      mayBeCommitted = e.code() == ErrorCode.COMMIT_UNKNOWN;
      throw e;
    }
  }

  private void requireInTime(Snapshot base) {
    if (isOfSameTable(base) && base.horizon() > begin.version()) {
      throw conflict("was cleaned");
    }
    if (!isOfSameTable(base) || !(base.equals(begin) || table.log().holds(begin))) {
      throw conflict("was replaced");
    }
  }

  private boolean isOfSameTable(Snapshot snapshot) {
    return snapshot.definition().id().equals(begin.definition().id());
  }

  /** The error for a commit that is in the way. {@link #run} answers it with another try. */
  public CarbyneException conflict(String what) {
    conflicted = true;
    return new CarbyneException(
        ErrorCode.COMMIT_CONFLICT,
        "The table at %s %s after version %s, which this write read. Nothing changed; run it again."
            .formatted(table.storage().location(), what, begin.version()));
  }

  /** Refuses to go on past a restore, which may have brought back rows that it never saw. */
  public void requireNoRestore(Snapshot base) {
    if (base.milestones().restore() > begin.version()) {
      throw conflict("was restored");
    }
  }

  /** Deletes the files, unless the table has them or may have them. */
  public void abort() {
    if (!mayBeCommitted) {
      table.storage().delete(folder);
    }
  }

  /**
   * Deletes a file or folder of its own that the commit does not name. Clean-up is the backstop.
   */
  public void discard(String path) {
    try {
      table.storage().delete(path);
    } catch (CarbyneException e) {
      System.getLogger(Transaction.class.getName())
          .log(System.Logger.Level.WARNING, "Could not delete " + path + "; CLEAN FILES will", e);
    }
  }
}
