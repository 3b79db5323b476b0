package io.carbyne.cli.sql;

import io.carbyne.cli.console.Console;
import java.time.Duration;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Keeps the process alive for as long as the streams that a script started are running. */
record StreamWatch(SparkSession spark, Console console) {
  private static final Duration POLL_INTERVAL = Duration.ofSeconds(1);

  /** Gives the exit code: 1 as soon as a stream has failed, and 0 once all have stopped. */
  int await() throws InterruptedException {
    for (boolean told = false; ; told = true) {
      List<Row> streams = spark.sql("SHOW STREAMS").collectAsList();
      for (Row stream : streams) {
        if ("FAILED".equals(stream.getAs("state"))) {
          console.tell(
              "Error: Stream %s failed. %s"
                  .formatted(stream.<String>getAs("name"), stream.<String>getAs("last_error")));
          return 1;
        }
      }
      if (streams.stream().noneMatch(stream -> "RUNNING".equals(stream.getAs("state")))) {
        return 0;
      }
      if (!told) {
        console.tell("Streaming. Press Ctrl-C to stop; the same script resumes.");
      }
      Thread.sleep(POLL_INTERVAL.toMillis());
    }
  }
}
