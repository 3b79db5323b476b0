package io.carbyne.spark.stream;

import io.carbyne.core.connect.TableHandle;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;

/** The named streams that one Spark application has started, for all its sessions. */
public final class Streams {
  private final Map<String, RunningStream> started = new ConcurrentSkipListMap<>();

  /** Starting a stream takes many requests, and only a start of the same name waits for them. */
  private final Map<String, Object> startLocks = new ConcurrentHashMap<>();

  /**
   * Starts a stream unless one of that name is running here, and returns whether it started one.
   */
  public boolean start(String name, TableHandle sink, Supplier<RunningStream> starter) {
    synchronized (startLocks.computeIfAbsent(name, key -> new Object())) {
      return startAlone(name, sink, starter);
    }
  }

  private boolean startAlone(String name, TableHandle sink, Supplier<RunningStream> starter) {
    RunningStream before = started.get(name);
    if (before != null && before.isRunning()) {
      if (!before.table().storage().equals(sink.storage())) {
        throw new CarbyneException(
            ErrorCode.ALREADY_EXISTS,
            "Stream %s is already running, into %s. Choose another name."
                .formatted(name, before.sink()));
      }
      return false;
    }
    started.put(name, starter.get().watched());
    return true;
  }

  List<RunningStream> all() {
    return List.copyOf(started.values());
  }

  List<RunningStream> into(TableHandle table) {
    return all().stream()
        .filter(stream -> stream.table().storage().equals(table.storage()))
        .toList();
  }

  void remove(String name) {
    started.remove(name);
  }
}
