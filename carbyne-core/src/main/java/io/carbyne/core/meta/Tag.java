package io.carbyne.core.meta;

import java.time.Instant;

/**
 * A name for a version, which clean-up keeps until the tag is dropped.
 *
 * @param time when the tag was created
 * @param path of the file that holds the version's snapshot, which outlives the version's log entry
 */
public record Tag(String name, long version, Instant time, String path) {}
