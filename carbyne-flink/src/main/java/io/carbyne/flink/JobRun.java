package io.carbyne.flink;

import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.StreamMark;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run of a job, from a start to the next stop or failure. Each run writes its own stream, whose
 * id records the position at which the run began. So the table's stream marks show how far all of
 * the job's runs have got.
 *
 * @param job the staging folder of the job's first run, which savepoints pass on to later runs
 * @param start how many batches the job had made before this run began
 */
record JobRun(String job, long start, UUID id) {
  private static final Pattern QUERY_ID = Pattern.compile("flink:(.+):(\\d+):([0-9a-f-]{36})");

  static JobRun begin(String job, long start) {
    return new JobRun(job, start, UUID.randomUUID());
  }

  /**
   * Returns null for a stream id that does not name a Flink job, such as the id of a Spark stream.
   */
  static @Nullable JobRun parse(String queryId) {
    Matcher parts = QUERY_ID.matcher(queryId);
    return parts.matches()
        ? new JobRun(
            parts.group(1), Long.parseLong(parts.group(2)), UUID.fromString(parts.group(3)))
        : null;
  }

  String queryId() {
    return "flink:" + job + ":" + start + ":" + id;
  }

  boolean hasCommitted(long batch, Snapshot table) {
    return lastBatches(table)
        .anyMatch(last -> last.queryId().equals(queryId()) && last.number() >= batch);
  }

  /** The furthest position that the job's other runs have committed. */
  long positionOfOthers(Snapshot table) {
    // A first run that ends before any checkpoint commits a single load, labelled with its folder's
    // name.
    long position = table.labels().contains(job) ? 1 : 0;
    for (StreamMark.Epoch last : lastBatches(table).toList()) {
      JobRun other = parse(last.queryId());
      if (other != null && other.job.equals(job) && !other.equals(this)) {
        position = Math.max(position, other.start + last.number() + 1);
      }
    }
    return position;
  }

  private static Stream<StreamMark.Epoch> lastBatches(Snapshot table) {
    return table.streams().values().stream().flatMap(mark -> Stream.ofNullable(mark.last()));
  }
}
