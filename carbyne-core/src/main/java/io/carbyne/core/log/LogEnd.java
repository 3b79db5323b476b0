package io.carbyne.core.log;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The end of a log, as seen in one check by a reader that already knows some version.
 *
 * @param newest the highest entry that was seen
 * @param dropping whether the mark of a drop was seen
 */
record LogEnd(long newest, boolean dropping, boolean mayHaveCheckpoints) {
  /**
   * Probing looks past this many missing entries, so that lost entries are not mistaken for the
   * log's end. A wider gap shows at the next listing.
   */
  private static final int WIDEST_GAP_SEEN = 3;

  /** Finds the end by listing the log, which takes one request while the log is short. */
  static LogEnd listed(LogFolder entries) {
    List<String> names = entries.storage().list(entries.folder());
    return new LogEnd(
        entries.among(names).stream().findFirst().orElse(-1L),
        names.contains(TableFolder.DROP_MARK_NAME),
        names.contains(TableFolder.CHECKPOINTS_NAME));
  }

  /**
   * Asks for the entries after a version by name, at a cost that does not grow with the log. It
   * gives up once it is past {@code furthest}.
   */
  static LogEnd probed(LogFolder entries, TableFolder folder, long known, long furthest) {
    for (long newest = known; ; ) {
      Stream<Supplier<Boolean>> following =
          LongStream.rangeClosed(newest + 1, newest + 1 + WIDEST_GAP_SEEN)
              .mapToObj(version -> () -> entries.has(version));
      Supplier<Boolean> mark = folder::isBeingDropped;
      List<Boolean> seen =
          entries.storage().inParallel(Stream.concat(Stream.of(mark), following).toList());
      // Position 0 holds the drop marker, so an entry's position is its distance from the newest
      // known one.
      int ahead = Math.max(0, seen.lastIndexOf(true));
      newest += ahead;
      if (ahead == 0 || newest > furthest) {
        return new LogEnd(newest, seen.get(0), true);
      }
    }
  }
}
