package io.carbyne.core.testing;

import io.carbyne.core.connect.task.ResultLimit;
import io.carbyne.core.connect.task.Scratch;
import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.core.connect.task.Tasks;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;

/** Runs work in the calling thread, and can send it through serialization as a cluster would. */
public final class LocalTasks implements Tasks {
  private final int parallelism;
  private final boolean ships;
  private final ResultLimit resultLimit;
  private int calls;

  public LocalTasks(int parallelism, boolean ships) {
    this(parallelism, ships, ResultLimit.ofHeap());
  }

  public LocalTasks(int parallelism, boolean ships, ResultLimit resultLimit) {
    this.resultLimit = resultLimit;
    this.parallelism = parallelism;
    this.ships = ships;
  }

  public int calls() {
    return calls;
  }

  @Override
  public <T extends Serializable, R extends Serializable> List<R> map(
      List<T> inputs, Work<T, R> work) {
    calls++;
    return inputs.stream().map(input -> ship(ship(work).apply(ship(input)))).toList();
  }

  @Override
  public ResultLimit resultLimit() {
    return resultLimit;
  }

  @Override
  public int parallelism() {
    return parallelism;
  }

  @Override
  public Scratch scratch() {
    return () -> new SortSpace(4 << 20, Path.of(System.getProperty("java.io.tmpdir")));
  }

  @SuppressWarnings("unchecked")
  public <T extends Serializable> T ship(T value) {
    if (!ships) {
      return value;
    }
    try {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
        out.writeObject(value);
      }
      return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new AssertionError(e);
    }
  }
}
