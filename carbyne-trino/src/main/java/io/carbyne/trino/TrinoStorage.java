package io.carbyne.trino;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.InputFile;
import io.carbyne.format.storage.RangeSource;
import io.carbyne.format.storage.ReadAhead;
import io.carbyne.format.storage.ReadMemory;
import io.carbyne.format.storage.Storage;
import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoInput;
import io.trino.filesystem.TrinoInputFile;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A read-only folder on one of Trino's file systems. It cannot be sent to another process. */
final class TrinoStorage implements Storage {
  private static final long serialVersionUID = 1;

  /**
   * After this many files of one subfolder, a new request that skips the rest is worth its cost.
   */
  private static final int MANY_FILES = 200;

  private final transient TrinoFileSystem files;
  private final String location;
  private final ReadMemory memory;

  /** Opens a file that never changes, through the cache on local disk if there is one. */
  private final transient Function<RangeSource, InputFile> cached;

  TrinoStorage(
      TrinoFileSystem files,
      String location,
      ReadMemory memory,
      Function<RangeSource, InputFile> cached) {
    this.cached = cached;
    this.files = files;
    this.memory = memory;
    this.location =
        location.endsWith("/") ? location.substring(0, location.length() - 1) : location;
  }

  @Override
  public String location() {
    return location;
  }

  @Override
  public Storage child(String name) {
    return new TrinoStorage(files, resolve(name), memory, cached);
  }

  @Override
  public InputFile open(String path) {
    return call("open", resolve(path), place -> open(files.newInputFile(place)));
  }

  @Override
  public InputFile open(String path, long length) {
    return call(
        "open",
        resolve(path),
        place -> cached.apply(new Ranges(files.newInputFile(place, length), length)));
  }

  private InputFile open(TrinoInputFile file) throws IOException {
    return new ReadAhead(new Ranges(file, file.length()), memory);
  }

  /**
   * Reads ranges of a file. Each read opens its own input, since Trino's local input seeks and so
   * cannot be shared.
   */
  record Ranges(TrinoInputFile file, long length) implements RangeSource {
    @Override
    public String name() {
      return file.location().toString();
    }

    @Override
    public void read(long position, byte[] into, int offset, int count) {
      try (TrinoInput input = file.newInput()) {
        input.readFully(position, into, offset, count);
      } catch (IOException e) {
        throw failure("read", name(), e);
      }
    }

    @Override
    public void close() {}
  }

  @Override
  public boolean hasSlowRequests() {
    return location.startsWith("s3");
  }

  @Override
  public boolean exists(String path) {
    return call("look for", resolve(path), place -> files.newInputFile(place).exists());
  }

  /**
   * Lists a folder's direct children. Trino lists files recursively, so on S3 the rest of a large
   * subfolder is skipped once its name is known.
   */
  @Override
  public List<String> list(String directory) {
    String prefix = resolve(directory) + "/";
    return call(
        "list",
        prefix,
        folder -> {
          Set<String> names = new HashSet<>();
          int repeats = 0;
          for (FileIterator entries = files.listFiles(folder); entries.hasNext(); ) {
            String name =
                entries.next().location().toString().substring(prefix.length()).split("/", 2)[0];
            repeats = names.add(name) ? 0 : repeats + 1;
            if (repeats == MANY_FILES && isListedInOrder(folder) && name.matches("\\p{ASCII}+")) {
              entries = files.listFilesStartingFrom(folder, name + (char) ('/' + 1));
            }
          }
          return List.copyOf(names);
        });
  }

  /** S3's directory buckets list in no order. */
  private static boolean isListedInOrder(Location folder) {
    return folder.scheme().orElse("").startsWith("s3")
        && !folder.host().orElse("").endsWith("--x-s3");
  }

  @Override
  public OutputStream create(String path) {
    throw readOnly();
  }

  @Override
  public boolean createIfAbsent(String path, byte[] content) {
    throw readOnly();
  }

  @Override
  public void delete(String path) {
    throw readOnly();
  }

  @Override
  public void moveTo(Storage target) {
    throw readOnly();
  }

  @Override
  public void deleteIfEmpty() {
    throw readOnly();
  }

  private CarbyneException readOnly() {
    return new CarbyneException(
        ErrorCode.UNSUPPORTED, "Trino only reads %s. Write it with Spark.".formatted(location));
  }

  private String resolve(String path) {
    Storage.requireInside(path, location);
    return path.isEmpty() ? location : location + "/" + path;
  }

  private interface Request<T> {
    T send(Location place) throws IOException;
  }

  private static <T> T call(String action, String place, Request<T> request) {
    try {
      return request.send(Location.of(place));
    } catch (IOException e) {
      throw failure(action, place, e);
    } catch (IllegalArgumentException e) {
      throw new CarbyneException(
          ErrorCode.INVALID_ARGUMENT,
          "Could not %s %s (%s). Check the path, and enable its file system in the catalog, as fs.s3.enabled does."
              .formatted(action, place, e.getMessage()),
          e);
    }
  }

  private static CarbyneException failure(String action, String place, IOException cause) {
    return cause instanceof FileNotFoundException
        ? new CarbyneException(ErrorCode.NOT_FOUND, "There is no file " + place, cause)
        : new CarbyneException(
            ErrorCode.STORAGE_FAILURE,
            "Could not %s %s: %s".formatted(action, place, cause),
            cause);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TrinoStorage that && location.equals(that.location);
  }

  @Override
  public int hashCode() {
    return location.hashCode();
  }
}
