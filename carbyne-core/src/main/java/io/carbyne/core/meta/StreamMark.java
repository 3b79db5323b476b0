package io.carbyne.core.meta;

import org.jspecify.annotations.Nullable;

/**
 * How far one stream has written. Neither a restore nor a clean-up resets this progress.
 *
 * @param checkpoint the folder of its checkpoint inside the table, or empty if that is elsewhere
 * @param generation the version that last started or stopped it
 * @param last null before its first batch
 */
public record StreamMark(
    String name,
    String checkpoint,
    long generation,
    String source,
    @Nullable Epoch last,
    long rows) {
  /**
   * One micro-batch.
   *
   * @param inputChecksum of where it ends in its sources, which is the same when it is replayed
   */
  public record Epoch(String queryId, long number, int inputChecksum) {}

  public StreamMark after(Epoch epoch, long moreRows) {
    return new StreamMark(name, checkpoint, generation, source, epoch, rows + moreRows);
  }

  public StreamMark renewed(long version, String newSource) {
    return new StreamMark(name, checkpoint, version, newSource, last, rows);
  }
}
