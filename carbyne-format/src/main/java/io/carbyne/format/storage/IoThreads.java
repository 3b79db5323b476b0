package io.carbyne.format.storage;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * The one pool of threads that Carbyne reads with. Its threads only assist a caller, who does the
 * work itself when none is free, so no call waits for the pool and nested calls cannot deadlock.
 * Idle threads end, so the pool needs no closing.
 */
final class IoThreads {
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  /** Remote reads mostly wait, so far more run at once than there are cores. */
  private static final int MAX_THREADS = Math.max(128, 16 * CORES);

  private static final int MAX_REQUESTS_PER_CALL = 16;

  /** A read of a few kilobytes holds next to no memory, so many more of those run at once. */
  private static final int MAX_SMALL_READS_PER_CALL = 64;

  private static final ThreadPoolExecutor POOL =
      new ThreadPoolExecutor(
          0, MAX_THREADS, 10, TimeUnit.SECONDS, new SynchronousQueue<>(), IoThreads::newThread);

  /** How many callers are running parallel work on local files, and so keep a core busy. */
  private static final AtomicInteger LOCAL_CALLERS = new AtomicInteger();

  private IoThreads() {}

  /** A thread serves many callers, so it inherits nothing from the one that started it. */
  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(null, work, "carbyne-io", 0, /* inheritThreadLocals= */ false);
    thread.setDaemon(true);
    thread.setContextClassLoader(null);
    return thread;
  }

  /** Starts work with the caller's class loader, and returns false if no thread is free. */
  static boolean tryToStart(Runnable work) {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    try {
      POOL.execute(
          () -> {
            Thread.currentThread().setContextClassLoader(loader);
            try {
              work.run();
            } finally {
              Thread.currentThread().setContextClassLoader(null);
            }
          });
      return true;
    } catch (RejectedExecutionException allBusy) {
      return false;
    }
  }

  /** Runs calls that mostly wait for a remote storage. */
  static <T> List<T> callRemote(List<Supplier<T>> calls) {
    return call(calls, MAX_REQUESTS_PER_CALL - 1);
  }

  /** Runs calls that each make one small request. */
  static <T> List<T> callSmallReads(List<Supplier<T>> calls) {
    return call(calls, MAX_SMALL_READS_PER_CALL - 1);
  }

  /** Runs calls that keep a core busy, on the cores that other callers leave free. */
  static <T> List<T> callLocal(List<Supplier<T>> calls) {
    try {
      return call(calls, CORES - LOCAL_CALLERS.incrementAndGet());
    } finally {
      LOCAL_CALLERS.decrementAndGet();
    }
  }

  /** Returns the results in order, or throws the first failure in that order. */
  private static <T> List<T> call(List<Supplier<T>> calls, int maxAssistants) {
    List<FutureTask<T>> tasks = calls.stream().map(call -> new FutureTask<>(call::get)).toList();
    // A task runs only once, so each thread skips those that another has begun.
    Runnable runAll = () -> tasks.forEach(FutureTask::run);
    for (int left = Math.min(maxAssistants, tasks.size() - 1); left > 0 && tryToStart(runAll); ) {
      left--;
    }
    runAll.run();
    return tasks.stream().map(IoThreads::await).toList();
  }

  /** Waits for a task, and throws its failure as it was thrown. */
  static <T> T await(FutureTask<T> task) {
    try {
      return task.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CarbyneException(
          ErrorCode.STORAGE_FAILURE, "Interrupted while waiting for the storage", e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(e);
    }
  }
}
