package io.carbyne.core.connect.task;

/**
 * How much optional work, such as an index search or the reading of a join's keys, may bring back
 * to the planner. Work that would bring more gives up, and the query runs without it.
 *
 * @param bytes for all the tasks of one job
 */
public record ResultLimit(long bytes) {
  private static final long MAX_BYTES = 256 << 20;

  /** The planner copies and merges results, which takes several times their size. */
  private static final int HEAP_SHARE = 32;

  /** What this process has room for. */
  public static ResultLimit ofHeap() {
    return new ResultLimit(Math.min(MAX_BYTES, Runtime.getRuntime().maxMemory() / HEAP_SHARE));
  }

  /** This limit, or an engine's if that is lower. */
  public ResultLimit atMost(long engineBytes) {
    return new ResultLimit(Math.min(bytes, engineBytes));
  }

  /** The bytes that each of this many tasks may bring back. */
  public long shareOf(int tasks) {
    return bytes / Math.max(1, tasks);
  }
}
