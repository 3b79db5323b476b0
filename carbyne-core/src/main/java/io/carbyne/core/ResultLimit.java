package io.carbyne.core;

/**
 * How much optional work, such as an index search or the reading of a join's keys, may bring back
 * to the planner. Work that would bring more gives up, and the query runs without it.
 *
 * @param totalBytes for all the tasks of one job
 * @param taskBytes for one task
 */
public record ResultLimit(long totalBytes, long taskBytes) {
  private static final long MAX_BYTES = 256 << 20;

  /** The planner copies and merges results, which takes several times their size. */
  private static final int HEAP_SHARE = 32;

  /** An engine may run several pieces of work in one task when there are more than this many. */
  private static final int PIECES_WITH_OWN_TASK = 64;

  /** What this process has room for. */
  public static ResultLimit ofHeap() {
    long bytes = Math.min(MAX_BYTES, Runtime.getRuntime().maxMemory() / HEAP_SHARE);
    return new ResultLimit(bytes, bytes);
  }

  /** This limit, or an engine's where that is lower. */
  public ResultLimit atMost(long total, long task) {
    return new ResultLimit(Math.min(totalBytes, total), Math.min(taskBytes, task));
  }

  /** The bytes that each of this many pieces of work may bring back. */
  public long shareOf(int pieces) {
    int piecesInTask = 1 + (pieces - 1) / PIECES_WITH_OWN_TASK;
    return Math.min(totalBytes / Math.max(1, pieces), taskBytes / piecesInTask);
  }
}
