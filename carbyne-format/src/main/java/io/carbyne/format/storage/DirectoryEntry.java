package io.carbyne.format.storage;

/**
 * A file or a directory, as a listing shows it.
 *
 * @param length the file's size in bytes, or 0 for a directory
 */
public record DirectoryEntry(String name, long length) {}
