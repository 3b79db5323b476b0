package io.carbyne.hadoop;

import io.carbyne.format.storage.DirectoryEntry;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.util.functional.FutureIO;

/** Requests through Hadoop's general interface, which suit any file system. */
record FileSystemRequests(FileSystem files) implements Requests {
  @Override
  public long length(Path file) throws IOException {
    FileStatus status = files.getFileStatus(file);
    if (status.isDirectory()) {
      throw new FileNotFoundException("It is a folder");
    }
    return status.getLen();
  }

  @Override
  public byte[] read(Path file) throws IOException {
    if (isObjectStore(file)) {
      byte[] bytes = new byte[Math.toIntExact(length(file))];
      open(file, bytes.length).read(0, bytes, 0, bytes.length);
      return bytes;
    }
    // Asking for the length first would go wrong if the file were replaced in between.
    try (FSDataInputStream stream = files.open(file)) {
      return stream.readAllBytes();
    }
  }

  @Override
  public RangeReader open(Path file, long length) throws IOException {
    if (isObjectStore(file)) {
      // Here a stream serves only one read at a time, and opening another costs no request.
      return (position, into, offset, count) -> {
        try (FSDataInputStream own = openStream(file, length)) {
          own.readFully(position, into, offset, count);
        }
      };
    }
    FSDataInputStream shared = openStream(file, length);
    return new RangeReader() {
      @Override
      public void read(long position, byte[] into, int offset, int count) throws IOException {
        shared.readFully(position, into, offset, count);
      }

      @Override
      public void close() throws IOException {
        shared.close();
      }
    };
  }

  private boolean isObjectStore(Path path) throws IOException {
    return files.hasPathCapability(path, CommonPathCapabilities.ABORTABLE_STREAM);
  }

  private FSDataInputStream openStream(Path file, long length) throws IOException {
    return FutureIO.awaitFuture(
        files
            .openFile(file)
            .optLong(Options.OpenFileOptions.FS_OPTION_OPENFILE_LENGTH, length)
            .opt(Options.OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY, "random")
            .optLong("fs.s3a.readahead.range", 0)
            .build());
  }

  @Override
  public List<DirectoryEntry> list(Path folder) throws IOException {
    try {
      return Arrays.stream(files.listStatus(folder))
          .filter(entry -> entry.getPath().depth() > folder.depth())
          .map(
              entry ->
                  new DirectoryEntry(
                      entry.getPath().getName(), entry.isDirectory() ? 0 : entry.getLen()))
          .toList();
    } catch (IOException e) {
      requireAbsence(folder, e);
      return List.of();
    }
  }

  @Override
  public void delete(Path path) throws IOException {
    files.delete(path, true);
  }

  @Override
  public void deleteFiles(List<Path> paths) throws IOException {
    for (Path path : paths) {
      files.delete(path, false);
    }
  }

  @Override
  public void deleteIfEmpty(Path folder) throws IOException {
    try {
      if (status(folder).filter(FileStatus::isDirectory).isPresent()) {
        files.delete(folder, false);
      }
    } catch (PathIsNotEmptyDirectoryException ignored) {
      // The folder holds files that are not ours to delete.
    }
  }

  @Override
  @SuppressWarnings("deprecation") // On S3, only isFile avoids a listing.
  public boolean exists(Path path) throws IOException {
    return isObjectStore(path) ? files.isFile(path) : status(path).isPresent();
  }

  private Optional<FileStatus> status(Path path) throws IOException {
    try {
      return Optional.of(files.getFileStatus(path));
    } catch (IOException e) {
      requireAbsence(path, e);
      return Optional.empty();
    }
  }

  /**
   * Rethrows a failure unless it means that the path does not exist. HDFS reports a path below a
   * regular file as a permission error.
   */
  private void requireAbsence(Path path, IOException failure) throws IOException {
    boolean absent =
        failure instanceof FileNotFoundException
            || (failure instanceof AccessControlException
                && !path.isRoot()
                && status(path.getParent()).filter(FileStatus::isDirectory).isEmpty());
    if (!absent) {
      throw failure;
    }
  }
}
