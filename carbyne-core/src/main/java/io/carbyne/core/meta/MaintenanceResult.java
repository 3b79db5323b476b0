package io.carbyne.core.meta;

import java.util.List;
import java.util.Optional;

/**
 * What one round of maintenance did to a table.
 *
 * @param skipped why nothing was tried, or empty
 * @param filesCompacted the data files that it rewrote
 * @param rowsExpired the rows of the partitions that it dropped
 * @param indexesCompleted the indexes and pre-aggregates that it built missing parts of
 * @param filesDeleted the files that clean-up deleted, other than the log's
 * @param failures one for each step that failed. The other steps still ran
 */
public record MaintenanceResult(
    Optional<String> skipped,
    long filesCompacted,
    long rowsExpired,
    int indexesCompleted,
    long filesDeleted,
    long bytesDeleted,
    List<Throwable> failures) {
  public static final MaintenanceResult NOTHING =
      new MaintenanceResult(Optional.empty(), 0, 0, 0, 0, 0, List.of());

  public static MaintenanceResult skipped(String why) {
    return new MaintenanceResult(Optional.of(why), 0, 0, 0, 0, 0, List.of());
  }

  public static MaintenanceResult failed(Throwable failure) {
    return new MaintenanceResult(Optional.empty(), 0, 0, 0, 0, 0, List.of(failure));
  }
}
