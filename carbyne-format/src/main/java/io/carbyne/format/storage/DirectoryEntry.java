package io.carbyne.format.storage;

/**
 * A file or a directory, as a listing shows it.
 *
 * @param length the file's size in bytes, or 0 for a directory
 * @param etag changes whenever the file's content does, or is empty if the storage gives no such
 *     value
 */
public record DirectoryEntry(String name, long length, String etag) {
  public DirectoryEntry(String name, long length) {
    this(name, length, "");
  }
}
