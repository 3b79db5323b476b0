package io.carbyne.core.meta;

import java.util.List;
import java.util.Optional;

/**
 * What a check of a table found. The files and bytes count the undamaged files, and leave out the
 * log.
 */
public record VerifyResult(long files, long bytes, List<Problem> problems) {
  /**
   * Something that cannot be read.
   *
   * @param segment the affected segment, or empty if the damage is in the log or in derived data
   */
  public record Problem(Optional<Segment> segment, String message) {}
}
