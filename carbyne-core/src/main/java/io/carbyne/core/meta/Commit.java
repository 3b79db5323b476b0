package io.carbyne.core.meta;

import java.time.Instant;
import java.util.Map;

/** One line of a table's history. */
public record Commit(long version, Instant time, String operation, Map<String, String> details) {}
