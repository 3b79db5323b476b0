package io.carbyne.core.txn;

import io.carbyne.core.log.Draft;
import io.carbyne.core.log.TableFolder;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.filter.Filter;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a change: the snapshot that it began at, and a folder for its files. Clean-up may
 * delete that folder once the horizon has passed that snapshot, so from then on the attempt cannot
 * commit.
 */
public final class Transaction {
  private static final int MAX_RERUNS = 20;

  /**
   * After so many lost runs a write claims the rows that it read, and after twice as many all rows.
   */
  private static final int LOSSES_BEFORE_CLAIM = 2;

  /** A commit that loses the race for a version so often claims all rows. */
  private static final int RACES_BEFORE_CLAIM = 16;

  private final Table table;
  private final Snapshot begin;
  private final String folder;
  private final @Nullable NewTable creation;
  private final Reads reads;
  private final Turn turn;
  private final long startNanos = System.nanoTime();
  private TableDefinition definition;
  private int paths;
  private int races;
  private long raceStartNanos;
  private boolean isBlind = true;

  /** Which run of its work this is, from 1, or 0 if the work cannot be run again. */
  private int run;

  private boolean mayBeCommitted;
  private boolean conflicted;
  private @Nullable Snapshot committed;

  public Transaction(Table table, Snapshot begin) {
    this(table, begin, null);
  }

  /** If {@code creation} is not null, the commit creates the table. */
  Transaction(Table table, Snapshot begin, @Nullable NewTable creation) {
    this(table, begin, creation, new Turn(table));
  }

  private Transaction(Table table, Snapshot begin, @Nullable NewTable creation, Turn turn) {
    this.turn = turn;
    this.creation = creation;
    this.definition = begin.definition();
    this.table = table;
    this.begin = begin;
    this.folder = TableFolder.newWriteFolder(begin.version());
    this.reads = new Reads(this);
  }

  /** Runs work, and retries it on the newest snapshot if it conflicts with another commit. */
  public static <T> T run(Table table, Snapshot first, Function<Transaction, T> work) {
    Turn turn = new Turn(table);
    try {
      Snapshot next = first;
      for (int losses = 1; ; losses++) {
        Transaction transaction = new Transaction(table, next, null, turn);
        transaction.run = losses;
        try {
          return work.apply(transaction);
        } catch (Exception failure) {
          // Engines throw checked exceptions that they do not declare.
          next = transaction.after(failure, losses);
          if (next == null || losses > MAX_RERUNS) {
            throw failure;
          }
        }
      }
    } finally {
      turn.release();
    }
  }

  /** Aborts, and returns the snapshot to retry on, or null if a retry would not help. */
  private @Nullable Snapshot after(Exception failure, int losses) {
    if (mayBeCommitted) {
      return null;
    }
    try {
      abort();
      if (conflicted && losses >= LOSSES_BEFORE_CLAIM) {
        Filter rows =
            reads.isEmpty() || losses >= 2 * LOSSES_BEFORE_CLAIM
                ? Filter.alwaysTrue()
                : reads.filter();
        turn.take(begin, rows, Duration.ofNanos(System.nanoTime() - startNanos));
      }
      Snapshot latest = table.snapshot();
      // Clean-up can delete a running transaction's files, which makes it fail in many different
      // ways.
      boolean overtaken = conflicted || latest.horizon() > begin.version();
      return overtaken && isOfSameTable(latest) ? latest : null;
    } catch (CarbyneException e) {
      failure.addSuppressed(e);
      return null;
    }
  }

  boolean createsTable() {
    return creation != null;
  }

  public Table table() {
    return table;
  }

  public Snapshot begin() {
    return begin;
  }

  /** The definition that the transaction's rows are written with. */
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

  /** The starting snapshot, with the columns that this transaction writes. */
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

  /** The folder for this transaction's files, relative to the table. */
  public String folder() {
    return folder;
  }

  /** A path for a new file in that folder. */
  String newPath(String name, String suffix) {
    return folder + "/" + name + "-" + paths++ + suffix;
  }

  /**
   * Says that the change depends on the rows of a version that pass a filter. It conflicts if
   * another commit changes those.
   */
  public void read(Snapshot version, Filter filter) {
    reads.add(version, filter);
    dependOnRows();
  }

  void readAllUnlessTold() {
    if (reads.isEmpty()) {
      read(begin, Filter.alwaysTrue());
    }
  }

  Reads reads() {
    return reads;
  }

  /**
   * Says that the change is no blind append. It then respects other writers' claims, and makes its
   * own if it keeps losing.
   */
  public void dependOnRows() {
    isBlind = false;
  }

  /**
   * As {@link Table#commit}, but conflicts if the table was replaced, or if clean-up has passed the
   * starting snapshot.
   */
  public Snapshot commit(String operation, Consumer<Draft> change) {
    mayBeCommitted = true;
    try {
      committed =
          creation != null
              ? creation.commit(change)
              : table.commit(operation, draft -> attempt(draft, change));
      return committed;
    } catch (CarbyneException e) {
      mayBeCommitted = e.code() == ErrorCode.COMMIT_UNKNOWN;
      throw e;
    } finally {
      if (!conflicted || run == 0) {
        turn.release();
      }
    }
  }

  /** The table as the commit left it, or as it began if there has been no commit. */
  public Snapshot end() {
    return committed != null ? committed : begin;
  }

  /** For a change that finds nothing to commit, so that nobody goes on waiting for it. */
  void releaseClaim() {
    turn.release();
  }

  private void attempt(Draft draft, Consumer<Draft> change) {
    long now = System.nanoTime();
    if (++races % RACES_BEFORE_CLAIM == 0 && !isBlind) {
      turn.take(begin, Filter.alwaysTrue(), Duration.ofNanos(now - raceStartNanos));
    }
    raceStartNanos = now;
    requireInTime(draft.base());
    draft.relyOn(begin.version());
    change.accept(draft);
    if (run > 1) {
      draft.note("runs", run);
    }
    if (!isBlind && !draft.isEmpty() && !turn.isHeld()) {
      turn.yieldIfClaimed(draft);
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

  /**
   * Creates the error for a conflict with another commit. {@link #run} retries the work when it
   * sees this error.
   */
  public CarbyneException conflict(String what) {
    conflicted = true;
    return new CarbyneException(
        ErrorCode.COMMIT_CONFLICT,
        "The table at %s %s after version %s, which this write read. Nothing changed; run it again."
            .formatted(table.storage().location(), what, begin.version()));
  }

  /**
   * Conflicts with a concurrent restore, which may have brought back rows that this transaction
   * never saw.
   */
  public void requireNoRestore(Snapshot base) {
    if (base.milestones().restore() > begin.version()) {
      throw conflict("was restored");
    }
  }

  /** Deletes the files, unless the commit succeeded or its outcome is unknown. */
  public void abort() {
    if (!mayBeCommitted) {
      table.storage().delete(folder);
    }
  }

  /**
   * Deletes one of this transaction's files or folders that the commit does not use. If that fails,
   * clean-up deletes it later.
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
