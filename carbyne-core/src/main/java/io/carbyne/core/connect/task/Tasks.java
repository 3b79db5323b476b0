package io.carbyne.core.connect.task;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs pieces of work in parallel: on a cluster, or in this process. */
public interface Tasks {
  /** Work that can be sent to another process. It may be run more than once. */
  interface Work<T, R> extends Function<T, R>, Serializable {}

  /** Runs each piece in the calling thread. */
  Tasks IN_THREAD =
      new Tasks() {
        @Override
        public <T extends Serializable, R extends Serializable> List<R> map(
            List<T> inputs, Work<T, R> work) {
          return inputs.stream().map(work).toList();
        }

        @Override
        public int parallelism() {
          return 1;
        }

        @Override
        public Scratch scratch() {
          return () -> SortSpace.shareOfHeap(1, Path.of(System.getProperty("java.io.tmpdir")));
        }
      };

  /** The results, in the order of the inputs. */
  <T extends Serializable, R extends Serializable> List<R> map(List<T> inputs, Work<T, R> work);

  /** A value that work can carry to another process. */
  interface Shared<T> extends Supplier<T>, Serializable {}

  /**
   * Wraps a value that many tasks need, so that each process receives it only once. {@code bytes}
   * is its approximate size.
   */
  default <T extends Serializable> Shared<T> share(T value, long bytes) {
    return () -> value;
  }

  /** How much optional work may bring back. */
  default ResultLimit resultLimit() {
    return ResultLimit.ofHeap();
  }

  /** How many pieces can run at once. */
  int parallelism();

  /** Supplies memory and disk for sorting to a task, wherever it runs. */
  Scratch scratch();
}
