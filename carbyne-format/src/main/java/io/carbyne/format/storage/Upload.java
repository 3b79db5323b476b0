package io.carbyne.format.storage;

import java.time.Instant;

/**
 * A file that is being uploaded in parts, or whose writer died. An object store keeps those parts
 * and charges for them, but lists no file.
 */
public record Upload(String path, String id, Instant started) {}
