package io.carbyne.hadoop;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.RangeSource;
import java.io.FileNotFoundException;
import java.io.IOException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.functional.FutureIO;
import org.jspecify.annotations.Nullable;

/** A file on a file system that already acts for one user, whichever thread reads it. */
final class HadoopInputFile implements RangeSource {
  private final HadoopClient client;
  private final Path path;
  private final long length;

  /**
   * The stream that all reads share. It is null on S3, where a stream serves only one read at a
   * time and opening another costs no request.
   */
  private final @Nullable FSDataInputStream shared;

  HadoopInputFile(HadoopClient client, Path path, long length) {
    this.client = client;
    this.path = path;
    this.length = length;
    try {
      this.shared = client.isObjectStore(path) ? null : openStream();
    } catch (IOException e) {
      throw failure("open", e);
    }
  }

  static HadoopInputFile open(HadoopClient client, Path path) throws IOException {
    try {
      FileStatus status = client.files().getFileStatus(path);
      if (status.isDirectory()) {
        throw new FileNotFoundException("It is a folder");
      }
      return new HadoopInputFile(client, path, status.getLen());
    } catch (FileNotFoundException e) {
      throw missing(path, e);
    }
  }

  private FSDataInputStream openStream() throws IOException {
    return FutureIO.awaitFuture(
        client
            .files()
            .openFile(path)
            .optLong(Options.OpenFileOptions.FS_OPTION_OPENFILE_LENGTH, length)
            .opt(Options.OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY, "random")
            .optLong("fs.s3a.readahead.range", 0)
            .build());
  }

  @Override
  public String name() {
    return path.toString();
  }

  @Override
  public long length() {
    return length;
  }

  @Override
  public void read(long position, byte[] into, int offset, int count) {
    try {
      if (shared != null) {
        shared.readFully(position, into, offset, count);
      } else {
        try (FSDataInputStream own = openStream()) {
          own.readFully(position, into, offset, count);
        }
      }
    } catch (IOException e) {
      throw failure("read", e);
    }
  }

  @Override
  public void close() {
    try {
      if (shared != null) {
        shared.close();
      }
    } catch (IOException e) {
      throw failure("close", e);
    }
  }

  private CarbyneException failure(String action, IOException cause) {
    return cause instanceof FileNotFoundException
        ? missing(path, cause)
        : HadoopStorage.failure(action, path, cause);
  }

  private static CarbyneException missing(Path path, IOException cause) {
    return new CarbyneException(ErrorCode.NOT_FOUND, "There is no file " + path, cause);
  }
}
