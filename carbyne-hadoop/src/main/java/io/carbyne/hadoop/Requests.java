package io.carbyne.hadoop;

import io.carbyne.format.storage.DirectoryEntry;
import io.carbyne.format.storage.Upload;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;

/**
 * The ways to read, list and delete that differ between Hadoop's general interface and S3's own. A
 * missing file is a {@link java.io.FileNotFoundException}, and a folder is no file.
 */
interface Requests {
  /** Reads ranges of one file, for any number of threads at once. */
  interface RangeReader {
    void read(long position, byte[] into, int offset, int count) throws IOException;

    default void close() throws IOException {}
  }

  /** Whether there is such a file. A folder counts only on a file system that has real ones. */
  boolean exists(Path path) throws IOException;

  long length(Path file) throws IOException;

  byte[] read(Path file) throws IOException;

  RangeReader open(Path file, long length) throws IOException;

  /** Returns nothing if there is no such folder. */
  List<DirectoryEntry> list(Path folder) throws IOException;

  /** Deletes a file, or a folder and all that it holds. */
  void delete(Path path) throws IOException;

  void deleteFiles(List<Path> paths) throws IOException;

  void deleteIfEmpty(Path folder) throws IOException;

  /** The unfinished uploads below a folder, with paths that are relative to it. */
  default List<Upload> uploads(Path folder) throws IOException {
    return List.of();
  }

  default void abortUpload(Path file, String id) throws IOException {}
}
