package io.carbyne.bench;

import io.carbyne.format.storage.InputFile;
import io.carbyne.format.storage.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** A local folder for one writer, which does not wait for the disk. It only generates data. */
record UnsyncedFolder(Storage folder) implements Storage {
  @Override
  public boolean createIfAbsent(String path, byte[] content) {
    Path file = Path.of(location(), path);
    try {
      Path parent = Objects.requireNonNull(file.getParent());
      if (!Files.isDirectory(parent)) {
        Files.createDirectories(parent);
      }
      Files.write(file, content, StandardOpenOption.CREATE_NEW);
      return true;
    } catch (FileAlreadyExistsException e) {
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The hint is left to the next real commit. */
  @Override
  public void replace(String path, byte[] content) {}

  @Override
  public String location() {
    return folder.location();
  }

  @Override
  public Storage child(String name) {
    return folder.child(name);
  }

  @Override
  public InputFile open(String path) {
    return folder.open(path);
  }

  @Override
  public boolean exists(String path) {
    return folder.exists(path);
  }

  @Override
  public OutputStream create(String path) {
    return folder.create(path);
  }

  @Override
  public List<String> list(String directory) {
    return folder.list(directory);
  }

  @Override
  public void delete(String path) {
    folder.delete(path);
  }

  @Override
  public void moveTo(Storage target) {
    folder.moveTo(target);
  }

  @Override
  public void deleteIfEmpty() {
    folder.deleteIfEmpty();
  }

  /** Lets each commit build on the one before without asking for a newer version. */
  @Override
  public boolean hasSlowRequests() {
    return true;
  }

  @Override
  public <T> List<T> inParallel(List<Supplier<T>> requests) {
    return folder.inParallel(requests);
  }
}
