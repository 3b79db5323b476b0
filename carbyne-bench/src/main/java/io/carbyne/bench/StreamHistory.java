package io.carbyne.bench;

import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.Rounds;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntConsumer;

/**
 * Races a query on tables that many small batches have filled. Filling them takes long and is not
 * timed, so the sinks do it at once, and the tables are kept.
 */
record StreamHistory(Console console, Path folder, List<StreamSink> sinks, int batches) {
  private static final String TRAFFIC =
      "SELECT app, sum(seconds) FROM %s WHERE cell < 500 GROUP BY app ORDER BY app";
  private static final int ROUNDS = 7;

  /**
   * Fills the tables, unless an earlier run did. A marker file, written last, shows that a table is
   * complete.
   */
  void fillUnlessKept(Callable<StreamSink.Feed> topic) throws Exception {
    List<StreamSink> missing = sinks.stream().filter(sink -> !Files.exists(receipt(sink))).toList();
    if (!missing.isEmpty()) {
      console.tell("Streaming %s batches...".formatted(batches));
      StreamSink.Feed feed = topic.call();
      ExecutorService threads = Executors.newCachedThreadPool();
      try {
        for (Future<Path> filled :
            threads.invokeAll(
                missing.stream().<Callable<Path>>map(sink -> () -> fill(sink, feed)).toList())) {
          filled.get();
        }
      } finally {
        threads.shutdown();
      }
    }
    sinks.forEach(StreamSink::reopen);
    StreamSink.requireSame(sinks, TRAFFIC);
  }

  private Path fill(StreamSink sink, StreamSink.Feed feed) throws Exception {
    sink.drain(feed);
    return Files.writeString(receipt(sink), "");
  }

  private Path receipt(StreamSink sink) {
    return folder.resolve("%s-%s.loaded".formatted(sink.name(), sink.store()));
  }

  /** Each sink's median seconds, after as many rounds to warm up. They take turns. */
  List<Double> race() {
    return new RoundRobinTimer(new Rounds(ROUNDS, ROUNDS))
        .medians(
            sinks.stream().<IntConsumer>map(sink -> round -> sink.query(TRAFFIC, false)).toList());
  }
}
