package io.carbyne.hadoop;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.EnumSet;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;

/** A new file on HDFS that is on the data nodes' disks, not only in their memory, once closed. */
final class SyncedFile extends BufferedOutputStream {
  private final FSDataOutputStream file;
  private boolean closed;

  private SyncedFile(FSDataOutputStream file) {
    super(file);
    this.file = file;
  }

  static OutputStream create(FileSystem files, Path path) throws IOException {
    return new SyncedFile(
        files.create(
            path,
            FsPermission.getFileDefault(),
            // hsync flushes only the last block, so SYNC_BLOCK is needed for the earlier ones.
            EnumSet.of(CreateFlag.CREATE, CreateFlag.SYNC_BLOCK),
            CommonConfigurationKeysPublic.IO_FILE_BUFFER_SIZE_DEFAULT,
            files.getDefaultReplication(path),
            files.getDefaultBlockSize(path),
            /* progress= */ null));
  }

  @Override
  public void close() throws IOException {
    if (!closed) {
      closed = true;
      try (file) {
        flush();
        file.hsync();
      }
    }
  }
}
