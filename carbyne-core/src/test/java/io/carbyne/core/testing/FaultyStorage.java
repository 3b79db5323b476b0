package io.carbyne.core.testing;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.InputFile;
import io.carbyne.format.storage.Storage;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Real storage, whose calls pass through a hook that may fail before or after making them. */
public record FaultyStorage(Storage real, Hook hook) implements Storage {
  /** Decides whether to make a call, and whether its reply arrives. */
  public interface Hook {
    Object call(String method, String path, Supplier<Object> real);
  }

  public static CarbyneException failure() {
    return new CarbyneException(ErrorCode.STORAGE_FAILURE, "the storage timed out");
  }

  @SuppressWarnings("unchecked")
  private <T> T call(String method, String path, Supplier<T> action) {
    return (T) hook.call(method, path, action::get);
  }

  @Override
  public String location() {
    return real.location();
  }

  @Override
  public Storage child(String name) {
    return new FaultyStorage(real.child(name), hook);
  }

  @Override
  public InputFile open(String path) {
    return call("open", path, () -> real.open(path));
  }

  @Override
  public boolean exists(String path) {
    return call("exists", path, () -> real.exists(path));
  }

  @Override
  public OutputStream create(String path) {
    return call("create", path, () -> real.create(path));
  }

  @Override
  public boolean createIfAbsent(String path, byte[] content) {
    return call("createIfAbsent", path, () -> real.createIfAbsent(path, content));
  }

  @Override
  public void replace(String path, byte[] content) {
    call(
        "replace",
        path,
        () -> {
          real.replace(path, content);
          return path;
        });
  }

  @Override
  public List<String> list(String directory) {
    return call("list", directory, () -> real.list(directory));
  }

  @Override
  public void delete(String path) {
    call(
        "delete",
        path,
        () -> {
          real.delete(path);
          return path;
        });
  }

  @Override
  public <T, R> List<R> mapInParallel(List<T> inputs, Function<T, R> work) {
    return real.mapInParallel(inputs, work);
  }

  @Override
  public void deleteIfEmpty() {
    real.deleteIfEmpty();
  }

  @Override
  public void moveTo(Storage target) {
    real.moveTo(target);
  }
}
