package io.carbyne.core.connect;

import io.carbyne.core.meta.LoadResult;
import io.carbyne.core.meta.RetryKey;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.txn.Load;
import java.util.List;
import java.util.Map;

/**
 * An append or an overwrite, which adds one segment. Configure it before calling {@link #handle}.
 */
public final class InsertOperation {
  /** The statement, which names the commit in the table's history. */
  public enum Kind {
    INSERT,
    LOAD
  }

  private final Kind kind;
  private final Load load;
  private final Runnable afterCommit;
  private boolean overwrites;

  InsertOperation(Kind kind, Load load, Runnable afterCommit) {
    this.afterCommit = afterCommit;
    this.kind = kind;
    this.load = load;
  }

  /** Removes some rows in the same commit. */
  public InsertOperation overwriting(OverwriteScope scope) {
    overwrites = true;
    load.overwriting(scope.rows());
    return this;
  }

  /** Names the commit in the table's history, for a statement that its kind does not describe. */
  public InsertOperation recordedAs(String statement) {
    load.recordedAs(statement);
    return this;
  }

  /**
   * Skips the write if the table has already committed a write with this key, so that a retry is
   * safe.
   */
  public InsertOperation once(RetryKey key) {
    load.once(key);
    return this;
  }

  /**
   * Says that the rows come from a version of this table, so an overwrite must not miss newer ones.
   */
  public InsertOperation readingFrom(Snapshot version) {
    load.readingTable(version);
    return this;
  }

  /** Sorts as these options say, where they differ from the table's properties. */
  public InsertOperation sortingBy(Map<String, String> options) {
    load.sortingBy(options);
    return this;
  }

  /** Says that all the rows are of one partition, so the tasks need not sort by partition. */
  public InsertOperation intoOnePartition() {
    load.intoOnePartition();
    return this;
  }

  /**
   * Whether a write with the same retry key was committed before this one began, so that there is
   * nothing to do.
   */
  public boolean isRepeat() {
    return load.isRepeat();
  }

  public WriteHandle handle() {
    return new WriteHandle(load.plan());
  }

  public LoadResult commit(List<CommitMessage> messages) {
    load.definingStatement()
        .ifPresent(
            defining -> recordedAs(kind == Kind.LOAD ? "LOAD DATA" : defining + " AS SELECT"));
    LoadResult result =
        load.commit(kind + (overwrites ? " OVERWRITE" : ""), CommitMessage.filesOf(messages));
    afterCommit.run();
    return result;
  }

  /** Deletes the files that were written, unless the commit succeeded or its outcome is unknown. */
  public void abort() {
    load.abort();
  }
}
