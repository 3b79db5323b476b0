package io.carbyne.format.storage;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A directory of a local or mounted file system. The file system must have hard links, which are
 * used to publish a complete file atomically.
 */
public record LocalStorage(String location) implements Storage {
  private static final int BUFFER_BYTES = 256 << 10;
  private static final Pattern OTHER_SCHEME = Pattern.compile("(?i)(?!file:)[a-z][a-z0-9+.-]+:/");
  private static final Pattern FILE_SCHEME = Pattern.compile("(?i)file:(//(localhost)?)?(?=/)");

  public static LocalStorage at(Path directory) {
    return new LocalStorage(directory.toAbsolutePath().normalize().toString());
  }

  /**
   * Returns the local path that a path or a {@code file:} location names, or empty for another
   * scheme. As in Hadoop, a percent sign is not an escape.
   */
  public static Optional<Path> pathOf(String location) {
    if (OTHER_SCHEME.matcher(location).lookingAt()) {
      return Optional.empty();
    }
    Matcher scheme = FILE_SCHEME.matcher(location);
    boolean hasScheme = scheme.lookingAt();
    String path = hasScheme ? location.substring(scheme.end()) : location;
    if (hasScheme && scheme.group(1) == null && path.startsWith("//")) {
      throw CarbyneException.invalid(
          "'%s' names a host, and not a path of this machine. Write it as file:///folder.",
          location);
    }
    try {
      return Optional.of(Path.of(path));
    } catch (InvalidPathException e) {
      throw CarbyneException.invalid(
          "%s. Check the location, and that the locale is UTF-8.", e.getMessage());
    }
  }

  @Override
  public Storage child(String name) {
    return at(resolve(name));
  }

  @Override
  public InputFile open(String path) {
    try {
      return new LocalInputFile(resolve(path));
    } catch (NoSuchFileException e) {
      throw new CarbyneException(ErrorCode.NOT_FOUND, "There is no file " + resolve(path), e);
    } catch (IOException e) {
      throw failure("open", resolve(path), e);
    }
  }

  @Override
  public boolean exists(String path) {
    try {
      // Files.exists would also say false when it is not allowed to look.
      Files.readAttributes(resolve(path), BasicFileAttributes.class);
      return true;
    } catch (NoSuchFileException e) {
      return false;
    } catch (IOException e) {
      if (liesUnderFile(resolve(path))) {
        return false;
      }
      throw failure("look for", resolve(path), e);
    }
  }

  /**
   * An NFS client remembers for up to a minute that a name is there, or is not. Opening a directory
   * makes it ask the server whether that directory has changed, and forget those names if it has.
   */
  @Override
  public void refresh(String directory) {
    Path target = resolve(directory);
    Path folder = requireNonNull(target.getRoot());
    // From the top down, since any folder on the way may have been renamed or made anew.
    for (Path name : target) {
      folder = folder.resolve(name);
      try {
        FileChannel.open(folder).close();
      } catch (IOException ignored) {
        // A folder may be traversable without being readable. The next storage call reports any
        // real fault.
      }
    }
  }

  private static boolean liesUnderFile(Path path) {
    Path parent = path.getParent();
    return parent != null && (Files.isRegularFile(parent) || liesUnderFile(parent));
  }

  @Override
  public OutputStream create(String path) {
    try {
      return createDurably(resolve(path));
    } catch (IOException e) {
      throw failure("create", resolve(path), e);
    }
  }

  @Override
  public boolean createIfAbsent(String path, byte[] content) {
    Path target = resolve(path);
    Path draft = resolve(Drafts.of(path));
    try (OutputStream out = createDurably(draft)) {
      out.write(content);
    } catch (IOException e) {
      discard(draft);
      throw NotCreatedException.failure(
          target.toString(), e, "Check that its folder can be written to, and has room.");
    }
    return link(draft, target);
  }

  @Override
  public PendingFile beginIfAbsent(String path) {
    String draft = Drafts.of(path);
    return new PendingFile(create(draft)) {
      @Override
      public boolean publish() throws IOException {
        out.close();
        return link(resolve(draft), resolve(path));
      }

      @Override
      public void discard() throws IOException {
        try {
          out.close();
        } finally {
          delete(draft);
        }
      }
    };
  }

  private static boolean link(Path draft, Path target) {
    try {
      Files.createLink(target, draft);
    } catch (FileAlreadyExistsException e) {
      discard(draft);
      return false;
    } catch (IOException | UnsupportedOperationException e) {
      // A network file system may still create the link later, but not once the draft has been
      // deleted.
      if (discard(draft) && Files.notExists(target)) {
        throw NotCreatedException.failure(
            target.toString(), e, "Keep the table on a file system that has hard links.");
      }
      throw failure("create, by a hard link,", target, e);
    }
    discard(draft);
    try {
      syncParent(target);
      return true;
    } catch (IOException e) {
      throw failure("sync", target, e);
    }
  }

  /** Deletes a draft, and returns whether it is gone. A draft that remains does no harm. */
  private static boolean discard(Path draft) {
    try {
      Files.deleteIfExists(draft);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public List<String> list(String directory) {
    try {
      return children(resolve(directory)).stream().map(p -> p.getFileName().toString()).toList();
    } catch (IOException e) {
      throw failure("list", resolve(directory), e);
    }
  }

  @Override
  public List<DirectoryEntry> listWithSizes(String directory) {
    List<DirectoryEntry> entries = new ArrayList<>();
    for (String name : list(directory)) {
      Path child = resolve(directory).resolve(name);
      try {
        BasicFileAttributes file =
            Files.readAttributes(child, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        entries.add(new DirectoryEntry(name, file.isDirectory() ? 0 : file.size()));
      } catch (NoSuchFileException ignored) {
        // It was deleted after the listing.
      } catch (IOException e) {
        throw failure("list", child, e);
      }
    }
    return entries;
  }

  @Override
  public void replace(String path, byte[] content) {
    Path draft = resolve(Drafts.of(path));
    try {
      createParents(draft);
      Files.write(draft, content, CREATE_NEW, WRITE);
      Files.move(draft, resolve(path), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      discard(draft);
      throw failure("replace", resolve(path), e);
    }
  }

  @Override
  public void delete(String path) {
    try {
      deleteTree(resolve(path));
    } catch (IOException e) {
      throw failure("delete", resolve(path), e);
    }
  }

  @Override
  public void deleteIfEmpty() {
    try {
      // Only a directory may be deleted here, since deleting a file or a link succeeds whatever it
      // holds.
      if (Files.isDirectory(resolve(""), LinkOption.NOFOLLOW_LINKS)) {
        Files.deleteIfExists(resolve(""));
      }
    } catch (DirectoryNotEmptyException ignored) {
      // The directory holds files that are not ours to delete.
    } catch (IOException e) {
      throw failure("delete", resolve(""), e);
    }
  }

  @Override
  public void moveTo(Storage target) {
    Path to = Path.of(target.location());
    try {
      createParents(to);
      Files.move(resolve(""), to, StandardCopyOption.ATOMIC_MOVE);
      syncParent(to);
    } catch (IOException e) {
      throw failure("move " + location + " to", to, e);
    }
  }

  private static void deleteTree(Path path) throws IOException {
    while (true) {
      if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
        for (Path child : children(path)) {
          deleteTree(child);
        }
      }
      try {
        Files.deleteIfExists(path);
        return;
      } catch (DirectoryNotEmptyException ignored) {
        // A writer that has not yet learned of its failure has just added a file.
      }
    }
  }

  private static List<Path> children(Path directory) throws IOException {
    try (Stream<Path> children = Files.list(directory)) {
      return children.toList();
    } catch (NoSuchFileException | NotDirectoryException e) {
      return List.of();
    }
  }

  private static OutputStream createDurably(Path file) throws IOException {
    createParents(file);
    FileChannel channel = FileChannel.open(file, CREATE_NEW, WRITE);
    return new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER_BYTES) {
      @Override
      public void close() throws IOException {
        if (channel.isOpen()) {
          try (channel) {
            flush();
            channel.force(true);
          }
          syncParent(file);
        }
      }
    };
  }

  private static void createParents(Path path) throws IOException {
    Path parent = path.getParent();
    if (parent != null && !Files.isDirectory(parent)) {
      createParents(parent);
      Files.createDirectories(parent);
      syncParent(parent);
    }
  }

  /** A new name survives a power cut only once its directory is synced. */
  private static void syncParent(Path path) throws IOException {
    if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      try (FileChannel directory = FileChannel.open(path.getParent())) {
        directory.force(true);
      }
    }
  }

  private Path resolve(String path) {
    Path resolved = Path.of(location).resolve(path).normalize();
    if (!resolved.startsWith(location)) {
      throw new CarbyneException(
          ErrorCode.INVALID_ARGUMENT, "The path %s leads outside %s.".formatted(path, location));
    }
    return resolved;
  }

  static CarbyneException failure(String action, Path path, Exception cause) {
    return new CarbyneException(
        ErrorCode.STORAGE_FAILURE, "Could not %s %s: %s".formatted(action, path, cause), cause);
  }
}
