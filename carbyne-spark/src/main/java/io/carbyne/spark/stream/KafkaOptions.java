package io.carbyne.spark.stream;

import io.carbyne.core.meta.Names;
import io.carbyne.format.CarbyneException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Validates the options for Spark's Kafka connector, which ignores any option that it does not
 * know.
 */
public final class KafkaOptions {
  static final String CLIENT = "kafka.";
  static final String ISOLATION = CLIENT + "isolation.level";

  /**
   * Spark seeks after each poll, which discards the rest of the fetched data. With Kafka's default
   * of 500 records per poll, small records would be fetched many times. The fetch size in bytes
   * still bounds the memory.
   */
  private static final String RECORDS_PER_POLL = "100000";

  private static final List<String> OF_CONNECTOR =
      List.of(
          "assign",
          "subscribe",
          "subscribePattern",
          "startingOffsets",
          "startingOffsetsByTimestamp",
          "startingOffsetsByTimestampStrategy",
          "startingTimestamp",
          "failOnDataLoss",
          "minPartitions",
          "maxRecordsPerPartition",
          "maxOffsetsPerTrigger",
          "minOffsetsPerTrigger",
          "maxTriggerDelay",
          "fetchOffset.numRetries",
          "fetchOffset.retryIntervalMs",
          "kafkaConsumer.pollTimeoutMs",
          "groupIdPrefix",
          "includeHeaders");

  private KafkaOptions() {}

  static boolean isOfClient(String name) {
    return name.startsWith(CLIENT);
  }

  /**
   * Checks the options' names, and adds the defaults that make a stream read every committed record
   * once.
   */
  public static Map<String, String> complete(Map<String, String> given) {
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    options.put(ISOLATION, "read_committed");
    options.put(CLIENT + "max.poll.records", RECORDS_PER_POLL);
    // Spark gives either of the options that start at a timestamp precedence over this default.
    options.put("startingOffsets", "earliest");
    given.forEach(
        (name, value) -> {
          if (!isOfClient(name) && OF_CONNECTOR.stream().noneMatch(name::equalsIgnoreCase)) {
            throw CarbyneException.invalid(
                "%s The settings of Kafka's client start with '%s'.",
                Names.unknown("option of a Kafka source", name, OF_CONNECTOR).getMessage(), CLIENT);
          }
          options.put(name, value);
        });
    return options;
  }
}
