package io.carbyne.spark.stream;

import java.util.Map;
import java.util.Optional;

/**
 * Identifies what one source of a stream reads. The source's offsets are meaningless anywhere else.
 *
 * @param table the source table's name
 * @param kind what the id names: {@link #CLUSTER}, {@link #FOLDER}, or another source's format
 * @param id the id of a Kafka cluster, or a full path
 * @param subscription how the source chooses its topics
 * @param topics each topic's id by its name. An id is empty if it should not be compared
 */
public record Origin(
    String table, String kind, String id, String subscription, Map<String, String> topics) {
  static final String CLUSTER = "cluster";
  public static final String FOLDER = "folder";

  public Origin(String table, String kind, String id) {
    this(table, kind, id, "", Map.of());
  }

  /**
   * Returns the reason why this origin's offsets are meaningless in the other origin, if they are.
   */
  public Optional<String> changeIn(Origin now) {
    if (!kind.equals(now.kind)) {
      return Optional.of(now.table + " now has another format");
    } else if (!id.equals(now.id)) {
      return Optional.of("%s now points at another %s".formatted(now.table, kind));
    }
    for (Map.Entry<String, String> topic : topics.entrySet()) {
      String topicId = now.topics.get(topic.getKey());
      // Topics may come and go under an unchanged pattern, and Spark itself reports any records
      // that it misses.
      if (topicId == null && !subscription.equals(now.subscription)) {
        return Optional.of(now.table + " no longer reads the topic " + topic.getKey());
      } else if (topicId != null
          && !topicId.isEmpty()
          && !topic.getValue().isEmpty()
          && !topicId.equals(topic.getValue())) {
        return Optional.of("the topic " + topic.getKey() + " was deleted and created again");
      }
    }
    return Optional.empty();
  }
}
