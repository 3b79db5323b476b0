package io.carbyne.core.meta;

import java.util.List;

/**
 * A segment that a compaction made.
 *
 * @param sources the ids of the segments that gave it some or all of their files
 * @param filesRemoved how many files it took the place of
 */
public record CompactionResult(Segment segment, List<String> sources, int filesRemoved) {}
