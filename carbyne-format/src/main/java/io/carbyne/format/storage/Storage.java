package io.carbyne.format.storage;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A directory of files that never change. Paths are relative to it, use {@code /}, and cannot leave
 * it. A failure is a {@link io.carbyne.format.CarbyneException}, and never looks like absence.
 */
public interface Storage extends Serializable {
  /** The directory's location, in canonical form. */
  String location();

  /** The storage of a directory inside this one. */
  Storage child(String name);

  /** Opens a file, or fails with {@code NOT_FOUND}. */
  InputFile open(String path);

  /**
   * Opens a file whose length is known, which saves a request. {@code NOT_FOUND} may then be thrown
   * by a later read. Its name must never be used for other bytes, since it may be cached on disk.
   */
  default InputFile open(String path, long length) {
    return open(path);
  }

  /** Whether there is such a file. A directory counts only on a storage that has real ones. */
  boolean exists(String path);

  /** Creates a new file, which is durable once the stream is closed. */
  OutputStream create(String path);

  /**
   * Atomically creates a complete, durable file, or returns false if the path is taken. After a
   * failure the file may or may not exist, unless the cause is a {@link NotCreatedException}. A
   * remote storage retries a request whose reply was lost, so it may return false for a file that
   * this call created. A storage that could let two writers win refuses the call, unless the
   * content is empty.
   */
  boolean createIfAbsent(String path, byte[] content);

  /**
   * Like {@link #createIfAbsent}, for content that is written as a stream. By default the content
   * is buffered in memory.
   */
  default PendingFile beginIfAbsent(String path) {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    return new PendingFile(content) {
      @Override
      public boolean publish() {
        return createIfAbsent(path, content.toByteArray());
      }

      @Override
      public void discard() {}
    };
  }

  /** The names in a directory, in no order; none if there is no such directory. */
  List<String> list(String directory);

  /** Like {@link #list}, with the size of each file. */
  default List<DirectoryEntry> listWithSizes(String directory) {
    List<DirectoryEntry> entries = new ArrayList<>();
    for (String name : list(directory)) {
      try (InputFile file = open(directory.isEmpty() ? name : directory + "/" + name)) {
        entries.add(new DirectoryEntry(name, file.length()));
      } catch (CarbyneException e) {
        if (e.code() != ErrorCode.NOT_FOUND) {
          throw e;
        }
        entries.add(new DirectoryEntry(name, 0));
      }
    }
    return entries;
  }

  /**
   * Creates a small file, or replaces it. Unlike other files it need not be durable, and a reader
   * may find it absent for a moment, so it must hold only what can be found in another way.
   */
  default void replace(String path, byte[] content) {
    delete(path);
    createIfAbsent(path, content);
  }

  /** Deletes those of some files that are there, in any order. */
  default void deleteFiles(List<String> paths) {
    paths.forEach(this::delete);
  }

  /** Deletes a file, or a directory and all that it holds, if it is there. */
  void delete(String path);

  /** The unfinished uploads at any depth below this directory. */
  default List<Upload> uploads() {
    return List.of();
  }

  /** Deletes an upload's parts, if it is still unfinished. Its writer then fails. */
  default void abort(Upload upload) {}

  /** Moves this directory to a free place on the same storage, as one step. */
  void moveTo(Storage target);

  /** Deletes this directory itself, if it holds nothing. */
  void deleteIfEmpty();

  /**
   * Whether requests have such high latency that even a few small ones should be made in parallel.
   */
  default boolean hasSlowRequests() {
    return false;
  }

  /** Makes a few small requests of this storage, in any order, and returns the results in order. */
  default <T> List<T> inParallel(List<Supplier<T>> requests) {
    return requests.size() > 1 && hasSlowRequests()
        ? IoThreads.callRemote(requests.stream().map(this::asCaller).toList())
        : requests.stream().map(Supplier::get).toList();
  }

  /**
   * Does work that reads this storage for each input, in any order, and returns the results in
   * order.
   */
  default <T, R> List<R> mapInParallel(List<T> inputs, Function<T, R> work) {
    if (inputs.size() < 2) {
      return inputs.stream().map(work).toList();
    }
    // A thread of the pool would otherwise act as the user whose call first started it.
    List<Supplier<R>> calls =
        inputs.stream().map(input -> this.<R>asCaller(() -> work.apply(input))).toList();
    return this instanceof LocalStorage ? IoThreads.callLocal(calls) : IoThreads.callRemote(calls);
  }

  /** Wraps work so that it runs as the calling user, whichever thread runs it. */
  default <T> Supplier<T> asCaller(Supplier<T> work) {
    return work;
  }

  /**
   * Differs between storages that reach one location with different keys or endpoints. A cache of
   * anything that holds a storage must include it in its key.
   */
  default String settingsId() {
    return "";
  }

  /** Makes the next calls see what other machines have done to the names in a directory. */
  default void refresh(String directory) {}

  /** Refuses a path that would leave a directory whose storage has no links. */
  static void requireInside(String path, String location) {
    if (path.startsWith("/") || List.of(path.split("/", -1)).contains("..")) {
      throw CarbyneException.invalid("The path %s leads outside %s.", path, location);
    }
  }

  default byte[] read(String path) {
    try (InputFile file = open(path)) {
      byte[] bytes = new byte[Math.toIntExact(file.length())];
      file.read(0, bytes, 0, bytes.length);
      return bytes;
    }
  }
}
