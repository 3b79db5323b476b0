package io.carbyne.hadoop;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.carbyne.format.storage.NotCreatedException;
import java.io.IOException;
import org.apache.hadoop.fs.ContentSummary;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;

/**
 * An HDFS router can spread one folder over several subclusters. It renames a file within the
 * subcluster that has it, so two writers could each win the same name. A client cannot read the
 * mount table, but a router's summary counts such a folder once for each subcluster.
 */
final class SubclusterCheck {
  private static final int MAX_FOLDERS = 4096;

  /** The inode distinguishes a folder from an earlier folder with the same name. */
  private record Folder(Path path, long inode) {}

  private final Cache<Folder, Boolean> passed =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_FOLDERS).build();

  /**
   * Refuses a folder that spans subclusters. Call this after writing a draft to the folder, so that
   * the folder exists in the draft's subcluster too.
   */
  void require(FileSystem files, Path path) throws IOException {
    Folder folder =
        new Folder(
            path, files.getFileStatus(path) instanceof HdfsFileStatus hdfs ? hdfs.getFileId() : 0);
    if (passed.getIfPresent(folder) != null) {
      return;
    }
    long subclusters = copiesOf(files, path);
    if (subclusters > 1) {
      throw NotCreatedException.unsupported(
          "The HDFS router spreads %s over %s subclusters, where two writers could both commit one version. Copy the table to a mount that has one destination."
              .formatted(path, subclusters));
    }
    passed.put(folder, true);
  }

  private static long copiesOf(FileSystem files, Path folder) throws IOException {
    for (long all = foldersIn(files, folder), before; all > 1; ) {
      long below = 0;
      for (FileStatus child : files.listStatus(folder)) {
        below += child.isDirectory() ? foldersIn(files, child.getPath()) : 0;
      }
      before = all;
      all = foldersIn(files, folder);
      // The counts are consistent only if no folder was created or deleted between them.
      if (all == before) {
        return all - below;
      }
    }
    return 1;
  }

  /** The count includes the folder itself. */
  private static long foldersIn(FileSystem files, Path folder) throws IOException {
    ContentSummary summary = files.getContentSummary(folder);
    return summary.getDirectoryCount() - summary.getSnapshotDirectoryCount();
  }
}
