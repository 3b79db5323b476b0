package io.carbyne.core.meta;

import org.jspecify.annotations.Nullable;

/**
 * What an append or an overwrite did.
 *
 * @param segmentId null if the write had no rows, or was skipped
 * @param skipped whether the table had already committed a write with one of the write's {@link
 *     RetryKey}s
 */
public record LoadResult(@Nullable String segmentId, long rows, boolean skipped) {
  public static final LoadResult SKIPPED = new LoadResult(null, 0, true);
}
