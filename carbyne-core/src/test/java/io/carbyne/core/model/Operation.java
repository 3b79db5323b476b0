package io.carbyne.core.model;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.testing.LocalTasks;
import io.carbyne.core.txn.Table;
import io.carbyne.format.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that a client does to the real table, and what that means for the model. */
abstract class Operation {
  static final Tasks TASKS = new LocalTasks(2, false);

  /** The versions that it has made, in any table. */
  final List<Version> commits = new ArrayList<>();

  /** Whether a storage call failed while it ran. */
  boolean metFault;

  abstract void run(Table table, Model model);

  /**
   * Makes its change to a copy of the newest version, and fails if it should not have committed.
   */
  abstract void apply(Version next);

  /** Whether it may return without a commit, if it finds the table at this version. */
  boolean maySkipIn(Version version) {
    return false;
  }

  /** The error that it must end with, if it finds the table at this version. */
  @Nullable ErrorCode refusalIn(Version version) {
    return null;
  }

  /** Whether it is one commit, which a failure other than COMMIT_UNKNOWN has not made. */
  boolean isAtomic() {
    return true;
  }

  /** Whether it may raise the horizon. */
  boolean cleans() {
    return false;
  }

  /** Whether it may find the table dropped, and go on. */
  boolean worksOnDroppedTable() {
    return false;
  }
}
