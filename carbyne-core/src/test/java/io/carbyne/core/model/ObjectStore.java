package io.carbyne.core.model;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.InputFile;
import io.carbyne.format.storage.Storage;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.function.Function;

/**
 * Storage in memory, with an object store's rules: a file appears whole when it is closed, and one
 * that is deleted fails the next read of those who have it open.
 */
record ObjectStore(NavigableMap<String, byte[]> files) implements Storage {
  @Override
  public String location() {
    return "memory:";
  }

  private byte[] content(String path) {
    byte[] content = files.get(path);
    if (content == null) {
      throw new CarbyneException(ErrorCode.NOT_FOUND, "There is no file " + path);
    }
    return content;
  }

  @Override
  public InputFile open(String path) {
    long size = content(path).length;
    return new InputFile() {
      @Override
      public String name() {
        return path;
      }

      @Override
      public long length() {
        return size;
      }

      @Override
      public void read(long position, byte[] into, int offset, int length) {
        System.arraycopy(content(path), (int) position, into, offset, length);
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public boolean exists(String path) {
    return files.containsKey(path);
  }

  @Override
  public OutputStream create(String path) {
    return new ByteArrayOutputStream() {
      @Override
      public void close() {
        files.put(path, toByteArray());
      }
    };
  }

  @Override
  public boolean createIfAbsent(String path, byte[] content) {
    return files.putIfAbsent(path, content) == null;
  }

  private Set<String> under(String directory) {
    return files.subMap(directory + "/", directory + "0").keySet();
  }

  @Override
  public List<String> list(String directory) {
    return under(directory).stream()
        .map(path -> path.substring(directory.length() + 1).split("/", 2)[0])
        .distinct()
        .toList();
  }

  @Override
  public void delete(String path) {
    files.remove(path);
    under(path).clear();
  }

  /** All work stays in the calling thread, so that a seed decides the order of the calls. */
  @Override
  public <T, R> List<R> mapInParallel(List<T> inputs, Function<T, R> work) {
    return inputs.stream().map(work).toList();
  }

  @Override
  public void deleteIfEmpty() {}

  @Override
  public Storage child(String name) {
    return this;
  }

  @Override
  public void moveTo(Storage target) {
    throw new UnsupportedOperationException();
  }
}
