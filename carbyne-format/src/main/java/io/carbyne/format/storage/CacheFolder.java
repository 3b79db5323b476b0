package io.carbyne.format.storage;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The folder of a {@link DiskCache}, which only the process's user can enter. It stays within its
 * size by deleting the files that were used longest ago. The folder itself is the only record of
 * what it holds, so a process that is killed leaves nothing to repair.
 */
final class CacheFolder {
  private static final System.Logger LOG = System.getLogger(CacheFolder.class.getName());
  private static final Set<PosixFilePermission> PRIVATE_FOLDER =
      PosixFilePermissions.fromString("rwx------");
  private static final Set<PosixFilePermission> PRIVATE_FILE =
      PosixFilePermissions.fromString("rw-------");
  private static final String SUFFIX = ".cached";

  /**
   * A process makes room for this share of the size, and looks at the folder again when it has used
   * that room. Each further process can so exceed the size by this share.
   */
  private static final int ROOM_SHARE = 16;

  private record Entry(Path path, long bytes, FileTime used) {}

  private final Path folder;
  private final long maxBytes;
  private final AtomicBoolean warned = new AtomicBoolean();
  private long room;

  CacheFolder(Path directory, long maxBytes) {
    this.folder =
        directory.resolve("carbyne-" + System.getProperty("user.name").replaceAll("[^\\w.-]", "_"));
    this.maxBytes = maxBytes;
    try {
      createPrivately();
    } catch (IOException | UnsupportedOperationException e) {
      throw new CarbyneException(
          ErrorCode.INVALID_ARGUMENT,
          "The cache cannot be kept in %s (%s). Choose a folder on a local disk that has POSIX permissions."
              .formatted(folder, e),
          e);
    }
  }

  private void createPrivately() throws IOException {
    Files.createDirectories(requireNonNull(folder.getParent()));
    Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(PRIVATE_FOLDER));
    PosixFileAttributes found =
        Files.readAttributes(folder, PosixFileAttributes.class, NOFOLLOW_LINKS);
    if (!found.isDirectory() || !found.permissions().equals(PRIVATE_FOLDER)) {
      throw new IOException("it is a link, or its mode is not 700");
    }
    // Java cannot name the process's user in every container, but a new file shows who that is.
    Path trial = Files.createTempFile(folder, "owner", null);
    try {
      if (!Files.getOwner(trial).equals(found.owner())) {
        throw new IOException("it belongs to " + found.owner());
      }
    } finally {
      Files.deleteIfExists(trial);
    }
  }

  Path pathOf(String name) {
    return folder.resolve(name + SUFFIX);
  }

  /** Opens a file for writing, after making room for it to grow to a length. */
  FileChannel openToWrite(Path file, long length) throws IOException {
    reserve(length - file.toFile().length());
    return FileChannel.open(
        file,
        Set.of(CREATE, WRITE, NOFOLLOW_LINKS),
        PosixFilePermissions.asFileAttribute(PRIVATE_FILE));
  }

  private synchronized void reserve(long bytes) throws IOException {
    if (bytes > room) {
      long made = Math.max(bytes, maxBytes / ROOM_SHARE);
      shrinkTo(maxBytes - made);
      room = made;
    }
    room -= Math.max(0, bytes);
  }

  private void shrinkTo(long target) throws IOException {
    // A cleaner of temporary files may have removed the folder.
    createPrivately();
    List<Entry> entries = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*" + SUFFIX)) {
      for (Path file : files) {
        try {
          BasicFileAttributes found =
              Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS);
          entries.add(new Entry(file, found.size(), found.lastModifiedTime()));
        } catch (NoSuchFileException ignored) {
          // Another process has just deleted it.
        }
      }
    }
    entries.sort(Comparator.comparing(Entry::used));
    long total = entries.stream().mapToLong(Entry::bytes).sum();
    for (int i = 0; total > target && i < entries.size(); i++) {
      Files.deleteIfExists(entries.get(i).path());
      total -= entries.get(i).bytes();
    }
  }

  /** Reports the first fault of the disk. Queries go on without what could not be cached. */
  void warn(IOException fault) {
    if (!Thread.currentThread().isInterrupted() && !warned.getAndSet(true)) {
      LOG.log(
          System.Logger.Level.WARNING, "The cache in {0} could not be written: {1}", folder, fault);
    }
  }
}
