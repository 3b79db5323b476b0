package io.carbyne.core;

import io.carbyne.format.storage.LocalStorage;
import io.carbyne.format.storage.Storage;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Threads that share a planner's reading, where a job would cost more than the work. The caller
 * works too, so it never waits for a thread to be free. Idle ones end.
 */
public final class Helpers {
  /** Remote reads mostly wait, so more run at once than there are cores. */
  private static final int MOST_THREADS = 16;

  private final AtomicInteger callers = new AtomicInteger();
  private final ThreadPoolExecutor threads =
      new ThreadPoolExecutor(
          0,
          MOST_THREADS,
          10,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          work -> {
            Thread thread = new Thread(work, "carbyne-reader");
            thread.setDaemon(true);
            return thread;
          },
          new ThreadPoolExecutor.DiscardPolicy());

  /** The results, in order, of work that reads from this storage. */
  public <T, R> List<R> map(Storage storage, List<T> inputs, Function<T, R> work) {
    if (inputs.size() < 2) {
      return inputs.stream().map(work).toList();
    }
    List<CompletableFuture<R>> results =
        Stream.generate(CompletableFuture<R>::new).limit(inputs.size()).toList();
    // A pool's thread would otherwise act as the user whose call first started it.
    List<Supplier<R>> calls =
        inputs.stream().map(input -> storage.<R>asCaller(() -> work.apply(input))).toList();
    AtomicInteger next = new AtomicInteger();
    Runnable share =
        () -> {
          for (int i = next.getAndIncrement(); i < inputs.size(); i = next.getAndIncrement()) {
            try {
              results.get(i).complete(calls.get(i).get());
            } catch (Throwable e) {
              results.get(i).completeExceptionally(e);
            }
          }
        };
    int busy = callers.incrementAndGet();
    try {
      int room =
          storage instanceof LocalStorage
              ? Runtime.getRuntime().availableProcessors() - busy
              : MOST_THREADS;
      for (int helper = Math.min(room, inputs.size() - 1); helper > 0; helper--) {
        threads.execute(share);
      }
      share.run();
      return results.stream().map(CompletableFuture::join).toList();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    } finally {
      callers.decrementAndGet();
    }
  }
}
