package io.carbyne.spark.catalyst.stream;

import io.carbyne.format.storage.Storage;
import io.carbyne.hadoop.BorrowedFileSystem;
import io.carbyne.hadoop.HadoopClient;
import io.carbyne.spark.table.Locations;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.execution.streaming.checkpointing.CheckpointFileManager.CancellableFSDataOutputStream;
import org.apache.spark.sql.execution.streaming.checkpointing.FileSystemBasedCheckpointFileManager;

/**
 * Writes a stream's checkpoint files with put-if-absent, like the table's log. Spark checks for a
 * file and then renames, so on local disk and S3 two drivers could each record a different end for
 * one batch.
 */
public final class AtomicCheckpoints extends FileSystemBasedCheckpointFileManager {
  static final String SETTING = "spark.sql.streaming.checkpointFileManagerClass";

  /**
   * The settings are kept, because executors also create this class for a stream's state, and they
   * have no session.
   */
  private final Configuration settings;

  private final HadoopClient client;

  public AtomicCheckpoints(Path path, Configuration settings) throws IOException {
    // Spark's constructor would otherwise put a client with these settings in Hadoop's cache.
    super(path, BorrowedFileSystem.configured(path, settings));
    this.settings = settings;
    this.client = HadoopClient.of(path, settings);
  }

  @Override
  public FileSystem fs() {
    return client.files();
  }

  @Override
  public CancellableFSDataOutputStream createAtomic(Path path, boolean overwrite) {
    if (overwrite) {
      return putsWholeFiles(path) ? replacing(path) : super.createAtomic(path, true);
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    return new CancellableFSDataOutputStream(bytes) {
      private boolean ended;

      @Override
      public void cancel() {
        ended = true;
      }

      @Override
      public void close() throws IOException {
        if (!ended) {
          ended = true;
          publish(path, bytes.toByteArray());
        }
      }
    };
  }

  private boolean putsWholeFiles(Path path) {
    try {
      return fs().hasPathCapability(path, CommonPathCapabilities.ABORTABLE_STREAM);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Overwrites a file in place. On S3 the new file replaces the old one atomically when it is
   * closed, whereas a rename copies.
   */
  private CancellableFSDataOutputStream replacing(Path path) {
    try {
      FSDataOutputStream upload = fs().create(path, true);
      return new CancellableFSDataOutputStream(upload) {
        @Override
        public void cancel() {
          upload.abort();
        }
      };
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Renames with overwrite, since a batch that runs again must replace the state that it wrote
   * before. Spark's plain rename does so only on local disk. HDFS refuses it, and Spark then
   * silently keeps the old file.
   */
  @Override
  public void renameTempFile(Path draft, Path file, boolean overwrite) {
    if (!overwrite || isLocal()) {
      super.renameTempFile(draft, file, overwrite);
      return;
    }
    try {
      FileUtil.rename(fs(), draft, file, Options.Rename.OVERWRITE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void publish(Path path, byte[] content) throws FileAlreadyExistsException {
    Storage folder = Locations.open(fs().makeQualified(path.getParent()), () -> settings);
    if (!folder.createIfAbsent(path.getName(), content)
        && !Arrays.equals(folder.read(path.getName()), content)) {
      throw new FileAlreadyExistsException(path + " was written by another process");
    }
  }
}
