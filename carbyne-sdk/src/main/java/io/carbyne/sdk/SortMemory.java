package io.carbyne.sdk;

import io.carbyne.core.connect.task.Scratch;
import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.core.connect.task.Tasks;
import java.io.Serializable;
import java.util.List;

/**
 * Divides the memory for sorting among open writers. A share cannot shrink, and the number of later
 * writers is unknown, so each writer takes a fraction of what is left.
 */
final class SortMemory {
  private static final int PARTS = 4;

  /** With less memory than this, a sort would spill at every batch. */
  private static final long MIN_BYTES = 4 << 20;

  private long freeBytes = SortSpace.heapForSorts();

  synchronized SortSpace take() {
    SortSpace share = nextShare();
    freeBytes -= share.memoryBytes();
    return share;
  }

  synchronized void giveBack(SortSpace share) {
    freeBytes += share.memoryBytes();
  }

  private synchronized SortSpace nextShare() {
    SortSpace alone = Tasks.IN_THREAD.scratch().space();
    return new SortSpace(
        Math.min(alone.memoryBytes(), Math.max(MIN_BYTES, freeBytes / PARTS)), alone.spillFolder());
  }

  /**
   * Returns the tasks in which a commit builds indexes. They reserve no memory, since the writer's
   * share is idle by then.
   */
  Tasks tasks() {
    return new Tasks() {
      @Override
      public <T extends Serializable, R extends Serializable> List<R> map(
          List<T> inputs, Work<T, R> work) {
        return IN_THREAD.map(inputs, work);
      }

      @Override
      public int parallelism() {
        return 1;
      }

      @Override
      public Scratch scratch() {
        return SortMemory.this::nextShare;
      }
    };
  }
}
