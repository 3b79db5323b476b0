package io.carbyne.spark.stream;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.carbyne.core.meta.Names;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.spark.catalyst.shim.Scala;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.spark.kafka010.KafkaConfigUpdater;

/**
 * Asks a Kafka cluster which topics a source reads. Kafka's client is an optional dependency, so no
 * other class may name its types.
 *
 * @param options the options from {@link KafkaOptions}, which Spark has already accepted
 */
public record KafkaSource(String table, Map<String, String> options) {
  /**
   * Describes the cluster and topics. {@code uncheckedOffsets} come from a checkpoint that may have
   * read uncommitted records, and are validated here.
   */
  public Origin origin(List<JsonNode> uncheckedOffsets) {
    String choice =
        Stream.of("subscribe", "subscribePattern", "assign")
            .filter(options::containsKey)
            .findAny()
            .orElseThrow();
    String chosen = options.getOrDefault(choice, "");
    try (Admin admin = Admin.create(clientSettings())) {
      String cluster = String.valueOf(await(admin.describeCluster().clusterId()));
      Map<String, String> ids = new TreeMap<>();
      admin
          .describeTopics(topics(admin, choice, chosen))
          .topicNameValues()
          .forEach((topic, answer) -> ids.put(topic, idOf(topic, answer)));
      uncheckedOffsets.forEach(offsets -> requireCommitted(admin, ids.keySet(), offsets));
      return new Origin(table, Origin.CLUSTER, cluster, choice + " " + chosen, ids);
    }
  }

  /**
   * Returns the client's settings, including the delegation token that Spark's own clients would
   * use.
   */
  private Map<String, Object> clientSettings() {
    Map<String, Object> settings = new HashMap<>();
    options.forEach(
        (name, value) -> {
          if (KafkaOptions.isOfClient(name)) {
            settings.put(name.substring(KafkaOptions.CLIENT.length()), value);
          }
        });
    return new KafkaConfigUpdater("source", Scala.map(settings))
        .setAuthenticationConfigIfNeeded()
        .build();
  }

  private List<String> topics(Admin admin, String choice, String chosen) {
    return switch (choice) {
      case "subscribe" ->
          Stream.of(chosen.split(",", 0))
              .map(String::strip)
              .filter(name -> !name.isEmpty())
              .toList();
      case "assign" -> assignedTopics(chosen);
      default ->
          await(admin.listTopics().names()).stream()
              .filter(Pattern.compile(chosen).asMatchPredicate())
              .toList();
    };
  }

  private List<String> assignedTopics(String partitions) {
    try {
      return new ObjectMapper()
          .readTree(partitions).properties().stream().map(Map.Entry::getKey).toList();
    } catch (JsonProcessingException e) {
      throw CarbyneException.invalid(
          "The property assign of %s is not JSON. Write it as in {\"readings\":[0,1]}.", table);
    }
  }

  private String idOf(String topic, Future<TopicDescription> answer) {
    try {
      Uuid id = await(answer).topicId();
      // Brokers before 2.8 give no ids, and a user who accepts lost records may replace a topic.
      return id.equals(Uuid.ZERO_UUID) || "false".equalsIgnoreCase(options.get("failOnDataLoss"))
          ? ""
          : id.toString();
    } catch (CarbyneException e) {
      if (e.getCause() instanceof UnknownTopicOrPartitionException) {
        throw new CarbyneException(
            ErrorCode.NOT_FOUND,
            "The cluster of %s has no topic %s. Create it, or correct the source."
                .formatted(table, topic));
      }
      throw e;
    }
  }

  /**
   * Fails if an offset lies beyond a topic's committed records, which end where the first open
   * transaction begins. From such an offset, Spark would plan a batch that goes backwards, and
   * could never get past it.
   */
  private void requireCommitted(Admin admin, Set<String> topics, JsonNode offsets) {
    Map<TopicPartition, OffsetSpec> asked = new HashMap<>();
    for (String topic : topics) {
      offsets
          .path(topic)
          .fieldNames()
          .forEachRemaining(
              partition ->
                  asked.put(
                      new TopicPartition(topic, Integer.parseInt(partition)), OffsetSpec.latest()));
    }
    IsolationLevel level =
        Names.parse(
            KafkaOptions.ISOLATION,
            options.getOrDefault(KafkaOptions.ISOLATION, ""),
            IsolationLevel.class);
    await(admin.listOffsets(asked, new ListOffsetsOptions(level)).all())
        .forEach(
            (partition, end) -> {
              long read =
                  offsets
                      .path(partition.topic())
                      .path(String.valueOf(partition.partition()))
                      .asLong();
              if (end.offset() < read) {
                throw CarbyneException.invalid(
                    "The stream has read %s up to offset %s, but its committed records end at %s. If a producer's transaction is still open, try again when it has ended. If this is another cluster or a new topic, DROP STREAM first.",
                    partition, read, end.offset());
              }
            });
  }

  private <T> T await(Future<T> answer) {
    try {
      return answer.get();
    } catch (ExecutionException e) {
      throw new CarbyneException(
          ErrorCode.STORAGE_FAILURE,
          "Kafka did not describe the source %s: %s Check kafka.bootstrap.servers and the credentials."
              .formatted(table, e.getMessage()),
          Objects.requireNonNullElse(e.getCause(), e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CarbyneException(
          ErrorCode.STORAGE_FAILURE, "The wait for Kafka was interrupted.", e);
    }
  }
}
