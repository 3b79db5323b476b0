package io.carbyne.core.meta;

import java.util.List;

/** A segment that a compaction made, and the ids of the segments that it replaced. */
public record CompactionResult(Segment segment, List<String> sources) {}
