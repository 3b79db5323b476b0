package io.carbyne.hadoop;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;

/** Makes calls at once. Starting a thread takes far less time than a request to S3. */
final class SideBySide {
  private static final int MOST_THREADS = 16;

  private SideBySide() {}

  /** The results in order, or the first failure in that order. */
  static <T> List<T> call(List<Supplier<T>> calls) {
    List<Callable<T>> tasks = calls.stream().<Callable<T>>map(call -> call::get).toList();
    ExecutorService threads = Executors.newFixedThreadPool(MOST_THREADS);
    try {
      List<T> results = new ArrayList<>();
      for (Future<T> result : threads.invokeAll(tasks)) {
        results.add(result.get());
      }
      return results;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CarbyneException(ErrorCode.STORAGE_FAILURE, "Interrupted waiting for S3", e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(e);
    } finally {
      threads.shutdown();
    }
  }
}
