package io.carbyne.spark.catalyst.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reads a named stream's checkpoint, and stores the stream's {@link Origins} beside Spark's files.
 */
record Checkpoint(Storage folder) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String ORIGINS = "origins";
  private static final String OFFSETS = "offsets";

  /** In a file of offsets, a version and the batch's settings come before the sources' lines. */
  private static final int LEADING_LINES = 2;

  /** Whether the checkpoint records a position in any source. */
  boolean isBegun() {
    return newestIn(OFFSETS).isPresent()
        || folder.list("sources").stream().anyMatch(s -> !folder.list("sources/" + s).isEmpty());
  }

  /** Returns each source's end offset for the last batch that was planned. */
  List<JsonNode> plannedOffsets() {
    return newestIn(OFFSETS).map(this::offsetsOf).orElse(List.of());
  }

  /** Returns each source's end offset for the last batch that Spark will not run again. */
  List<JsonNode> finishedOffsets() {
    return newestIn("commits").map(this::offsetsOf).orElse(List.of());
  }

  /**
   * Returns each source's end offset for a batch, or an empty list if the checkpoint lacks that
   * batch.
   */
  List<JsonNode> offsetsOf(long batch) {
    String file = OFFSETS + "/" + batch;
    return !folder.exists(file)
        ? List.of()
        : new String(folder.read(file), UTF_8)
            .lines()
            .skip(LEADING_LINES)
            .map(
                line ->
                    line.startsWith("{")
                        ? parse(file, line, JsonNode.class)
                        : MissingNode.getInstance())
            .toList();
  }

  Optional<Origins> origins() {
    return newestIn(ORIGINS)
        .map(generation -> ORIGINS + "/" + generation)
        .map(file -> parse(file, new String(folder.read(file), UTF_8), Origins.class));
  }

  /**
   * Records the origins. Each start writes its own file before deleting the earlier ones, so a
   * complete file always exists.
   */
  void record(long generation, Origins origins) {
    folder.createIfAbsent(
        ORIGINS + "/" + generation, JSON.valueToTree(origins).toString().getBytes(UTF_8));
    numbersIn(ORIGINS)
        .filter(other -> other < generation)
        .forEach(other -> folder.delete(ORIGINS + "/" + other));
  }

  private Optional<Long> newestIn(String log) {
    return numbersIn(log).max(Long::compare);
  }

  private Stream<Long> numbersIn(String log) {
    return folder.list(log).stream().filter(name -> name.matches("\\d{1,18}")).map(Long::valueOf);
  }

  private <T> T parse(String file, String text, Class<T> type) {
    try {
      return JSON.readValue(text, type);
    } catch (IOException e) {
      throw new CarbyneException(
          ErrorCode.CORRUPT,
          "The stream's checkpoint file %s/%s is damaged. Restore it from a copy, or DROP STREAM."
              .formatted(folder.location(), file),
          e);
    }
  }
}
