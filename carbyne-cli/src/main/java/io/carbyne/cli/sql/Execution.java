package io.carbyne.cli.sql;

import com.google.common.collect.Iterators;
import io.carbyne.cli.console.Console;
import io.carbyne.cli.console.Progress;
import io.carbyne.cli.output.Format;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import org.apache.spark.SparkStatusTracker;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.jline.utils.Signals;

/** One run of one statement, which Ctrl-C cancels. */
final class Execution {
  static final int INTERRUPTED = 130;

  private static final int SMALL_RESULT_ROWS = 10_000;

  private final SparkSession spark;
  private final Console console;
  private final String sql;
  private final String jobGroup = UUID.randomUUID().toString();
  private volatile boolean cancelled;

  Execution(SparkSession spark, Console console, String sql) {
    this.spark = spark;
    this.console = console;
    this.sql = sql;
  }

  /**
   * Runs the statement and prints its rows. Returns their number, or nothing if the statement has
   * no result.
   *
   * @throws CancellationException if it was cancelled before it ended
   */
  OptionalLong print(Format format) throws IOException {
    spark.sparkContext().setJobGroup(jobGroup, "carbyne sql", /* interruptOnCancel= */ true);
    Object earlierHandler = Signals.register("INT", this::onInterrupt);
    try {
      Result result = Progress.during(console, this::status, this::start);
      return result.columns().isEmpty()
          ? OptionalLong.empty()
          : OptionalLong.of(format.print(result.columns(), values(result.rows()), console.out()));
    } catch (Exception e) {
      // Spark throws checked exceptions that it does not declare.
      failIfCancelled();
      throw e;
    } finally {
      Signals.unregister("INT", earlierHandler);
      spark.sparkContext().clearJobGroup();
    }
  }

  void cancel() {
    cancelled = true;
    spark.sparkContext().cancelJobGroupAndFutureJobs(jobGroup);
  }

  private void onInterrupt() {
    if (cancelled) {
      System.exit(INTERRUPTED);
    }
    cancel();
  }

  private Result start() {
    Dataset<Row> result = spark.sql(sql);
    List<String> columns = List.of(result.columns());
    return new Result(columns, columns.isEmpty() ? List.<Row>of().iterator() : fetch(result));
  }

  /**
   * Collects a small result at once, and iterates over a large one. Iterating runs the query's last
   * stage on one core, so it is used only when the result proves large. A statement that writes has
   * already run, and does not run again.
   */
  private static Iterator<Row> fetch(Dataset<Row> result) {
    List<Row> first = result.limit(SMALL_RESULT_ROWS + 1).collectAsList();
    return first.size() <= SMALL_RESULT_ROWS ? first.iterator() : result.toLocalIterator();
  }

  private Iterator<List<?>> values(Iterator<Row> rows) {
    String zone = spark.conf().get("spark.sql.session.timeZone");
    SparkValues values = new SparkValues(DateTimeUtils.getZoneId(zone));
    // A write that finished before Ctrl-C took effect must still report its result.
    boolean endedFirst = cancelled;
    return Iterators.transform(
        rows,
        row -> {
          if (!endedFirst) {
            failIfCancelled();
          }
          return values.of(row);
        });
  }

  private void failIfCancelled() {
    if (cancelled) {
      throw new CancellationException("Cancelled.");
    }
  }

  private String status() {
    if (cancelled) {
      return "Cancelling; Ctrl-C again exits";
    }
    SparkStatusTracker tracker = spark.sparkContext().statusTracker();
    int done = 0;
    int total = 0;
    for (int id : tracker.getActiveStageIds()) {
      var stage = tracker.getStageInfo(id);
      if (stage.isDefined()) {
        done += stage.get().numCompletedTasks();
        total += stage.get().numTasks();
      }
    }
    return total == 0 ? "Running" : "Running: %s of %s tasks done".formatted(done, total);
  }

  private record Result(List<String> columns, Iterator<Row> rows) {}
}
