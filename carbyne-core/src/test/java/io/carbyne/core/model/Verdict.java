package io.carbyne.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.model.Tally.Outcome;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.util.List;

/**
 * Judges how one operation ended. Some state that the table was in while the operation ran must
 * explain a skip or a refusal.
 */
final class Verdict {
  private final Operation operation;
  private final Model model;
  private final int start;
  private final int callsAmidStrays;

  /** Must be called just before the operation runs. */
  Verdict(Operation operation, Model model) {
    this.operation = operation;
    this.model = model;
    this.start = model.now();
    this.callsAmidStrays = model.callsAmidStrays();
  }

  Outcome onReturn() {
    assertAtMostCommits(1);
    if (!operation.commits.isEmpty()) {
      return Outcome.COMMITTED;
    }
    assertThat(model.since(start))
        .as("the versions that could explain why nothing was committed")
        .anyMatch(this::explainsSkip);
    return Outcome.CHANGED_NOTHING;
  }

  /** During a purge, a reader may still see the dropped version. */
  private boolean explainsSkip(Version version) {
    return operation.worksOnDroppedTable()
        ? version.equals(Version.DROPPING) || (version.exists() && operation.maySkipIn(version))
        : version.isLive() && operation.maySkipIn(version);
  }

  Outcome onFailure(CarbyneException failure) {
    ErrorCode code = failure.code();
    assertAtMostCommits(code == ErrorCode.COMMIT_UNKNOWN ? 1 : 0);
    List<Version> seen = model.since(start);
    if (seen.stream().anyMatch(version -> operation.refusalIn(version) == code)) {
      return Outcome.REFUSED;
    } else if (lostItsTable(seen, code)) {
      return Outcome.LOST_ITS_TABLE;
    } else if (!operation.metFault && model.callsAmidStrays() == callsAmidStrays) {
      throw failure;
    } else if (code != ErrorCode.COMMIT_UNKNOWN) {
      return Outcome.FAILED;
    }
    return operation.commits.isEmpty()
        ? Outcome.UNKNOWN_AND_NOT_COMMITTED
        : Outcome.UNKNOWN_AND_COMMITTED;
  }

  private static boolean lostItsTable(List<Version> seen, ErrorCode code) {
    boolean dropped = !seen.stream().allMatch(Version::isLive);
    boolean replaced = seen.stream().map(version -> version.tableId).distinct().count() > 1;
    boolean cleaned = seen.get(seen.size() - 1).horizon > seen.get(0).horizon;
    return switch (code) {
      // A purge takes entries from under a reader of the log, who may take that for damage.
      case CORRUPT -> !seen.stream().allMatch(Version::exists);
      // A write that loses its files to a clean-up does not run again on a replaced table.
      case NOT_FOUND -> dropped || (replaced && cleaned);
      case COMMIT_CONFLICT -> dropped || replaced;
      default -> false;
    };
  }

  /** Commits to a table that has been dropped since do not count. */
  private void assertAtMostCommits(int count) {
    if (operation.isAtomic()) {
      assertThat(operation.commits.stream().filter(model.newest()::descendsFrom))
          .as("the operation's commits")
          .hasSizeLessThanOrEqualTo(count);
    }
  }
}
