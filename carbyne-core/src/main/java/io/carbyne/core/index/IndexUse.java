package io.carbyne.core.index;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What one index did for one scan.
 *
 * @param reason why it was not used, or not for every file; empty if it was
 * @param before what was left to read in the files that it answered for; null if there were none
 */
public record IndexUse(
    String name, String reason, @Nullable Extent before, @Nullable Extent after) {
  /** Some rows, and the files and blocklets that they lie in. */
  public record Extent(long files, long blocklets, long rows) {}

  /** Describes each index's use as a clause to append to a scan's description. */
  public static String describe(List<IndexUse> uses) {
    return uses.stream().map(use -> ", " + use).collect(Collectors.joining());
  }

  @Override
  public String toString() {
    if (before == null || after == null) {
      return "skips: %s (%s)".formatted(name, reason);
    }
    return "uses: %s (files %s -> %s, blocklets %s -> %s, rows %s -> %s%s)"
        .formatted(
            name,
            before.files,
            after.files,
            before.blocklets,
            after.blocklets,
            before.rows,
            after.rows,
            reason.isEmpty() ? "" : "; " + reason);
  }
}
