package io.carbyne.spark.catalyst.stream;

import com.fasterxml.jackson.databind.JsonNode;
import io.carbyne.spark.stream.Origin;
import io.carbyne.spark.table.Locations;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/**
 * What each of a stream's sources reads, in the order of its query. This is recorded because Spark
 * matches offsets to sources by position alone, even if a source now points elsewhere.
 *
 * @param adoptedAt when a checkpoint of release 0.1.0, which recorded no origins, was first
 *     resumed, in milliseconds since 1970; 0 for any other checkpoint
 */
record Origins(List<Origin> sources, long adoptedAt) {

  /**
   * Returns the reason why a stream with these origins cannot resume on the given ones, if there is
   * one.
   */
  Optional<String> changeIn(List<Origin> now) {
    if (!tables(sources).equals(tables(now))) {
      return Optional.of(
          "it read %s, and its query now reads %s".formatted(tables(sources), tables(now)));
    }
    return IntStream.range(0, now.size())
        .mapToObj(i -> sources.get(i).changeIn(now.get(i)))
        .flatMap(Optional::stream)
        .findFirst();
  }

  private static List<String> tables(List<Origin> origins) {
    return origins.stream().map(Origin::table).toList();
  }

  /**
   * Like {@link #changeIn}, for a checkpoint that recorded no origins. It relies on what Spark's
   * own files show.
   */
  static Optional<String> changeSince(SparkSession spark, Checkpoint checkpoint, List<Origin> now) {
    List<JsonNode> offsets = checkpoint.plannedOffsets();
    for (int source = 0; source < offsets.size(); source++) {
      if (FileLog.positionIn(offsets, source) >= 0) {
        Path logFolder = new Path(Locations.uri(checkpoint.folder().child("sources/" + source)));
        Optional<String> file = new FileLog(spark, logFolder.toString(), false).lastFile();
        if (file.isPresent() && now.stream().noneMatch(origin -> holds(origin, file.get()))) {
          return Optional.of("its source now points at another folder");
        }
      }
      for (Map.Entry<String, JsonNode> topic : offsets.get(source).properties()) {
        if (topic.getValue().has("0")
            && now.stream().noneMatch(origin -> origin.topics().containsKey(topic.getKey()))) {
          return Optional.of("its source no longer reads the topic " + topic.getKey());
        }
      }
    }
    return Optional.empty();
  }

  private static boolean holds(Origin origin, String file) {
    String beforeGlob = (origin.id() + "/").split("[*?\\[{\\\\]", 2)[0];
    return origin.kind().equals(Origin.FOLDER) && (file + "/").startsWith(beforeGlob);
  }
}
