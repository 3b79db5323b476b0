package io.carbyne.spark.catalyst.stream;

import com.fasterxml.jackson.databind.JsonNode;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.meta.StreamMark;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.spark.stream.Origin;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** The state that an earlier run of a named stream left for this run to resume from, if any. */
final class Resumption {
  private final @Nullable StreamMark mark;

  /** The earlier checkpoint, or null unless it records a position. */
  private final @Nullable Checkpoint checkpoint;

  private final @Nullable Origins origins;
  private final long adoptedAt;

  Resumption(TableHandle table, @Nullable StreamMark mark) {
    requireCheckpoint(table, mark);
    this.mark = mark;
    this.checkpoint =
        Optional.ofNullable(mark)
            .map(it -> checkpointOf(table, it))
            .filter(Checkpoint::isBegun)
            .orElse(null);
    this.origins = checkpoint == null ? null : checkpoint.origins().orElse(null);
    this.adoptedAt =
        origins != null ? origins.adoptedAt() : checkpoint != null ? System.currentTimeMillis() : 0;
  }

  private static Checkpoint checkpointOf(TableHandle table, StreamMark mark) {
    return new Checkpoint(table.storage().child(mark.checkpoint()));
  }

  /**
   * Fails if the checkpoint is gone. Spark would otherwise start afresh, and silently repeat or
   * skip records.
   */
  private static void requireCheckpoint(TableHandle table, @Nullable StreamMark mark) {
    if (mark != null
        && mark.last() != null
        && !table.storage().exists(mark.checkpoint() + "/metadata")) {
      throw new CarbyneException(
          ErrorCode.NOT_FOUND,
          "The checkpoint of stream %s, %s/%s, is gone. Restore it from a copy; or DROP STREAM, and create it again from the offsets that you want."
              .formatted(mark.name(), table.storage().location(), mark.checkpoint()));
    }
  }

  /** See {@link Origins#adoptedAt}. */
  long adoptedAt() {
    return adoptedAt;
  }

  /** The number of the last batch that the table has, or -1. */
  long lastBatchInTable() {
    StreamMark.Epoch last = mark == null ? null : mark.last();
    return last == null ? -1 : last.number();
  }

  /**
   * Returns the planned offsets of a checkpoint that recorded no origins, and an empty list
   * otherwise.
   */
  List<JsonNode> offsetsWithoutOrigins() {
    return checkpoint != null && origins == null ? checkpoint.plannedOffsets() : List.of();
  }

  void requireSame(SparkSession spark, String stream, List<Origin> sources) {
    Optional<String> change =
        origins != null
            ? origins.changeIn(sources)
            : checkpoint != null
                ? Origins.changeSince(spark, checkpoint, sources)
                : Optional.empty();
    if (change.isPresent()) {
      throw CarbyneException.invalid(
          "Stream %s cannot resume from its checkpoint: %s. Put the source back as it was. To begin anew, DROP STREAM first, or choose another name.",
          stream, change.get());
    }
  }

  /** Records what a stream that has just been started reads. */
  void record(TableHandle table, StreamMark started, List<Origin> sources) {
    checkpointOf(table, started).record(started.generation(), new Origins(sources, adoptedAt));
  }
}
