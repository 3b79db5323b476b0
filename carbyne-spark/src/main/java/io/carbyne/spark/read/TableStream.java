package io.carbyne.spark.read;

import static io.carbyne.spark.options.TableOptions.IGNORE_DELETES;
import static io.carbyne.spark.options.TableOptions.MAX_ROWS_PER_TRIGGER;
import static io.carbyne.spark.options.TableOptions.STARTING_TIMESTAMP;
import static io.carbyne.spark.options.TableOptions.STARTING_VERSION;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.carbyne.core.connect.TableFollower;
import io.carbyne.core.connect.TableFollower.Position;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.spark.data.SparkTypes;
import io.carbyne.spark.options.Versions;
import java.time.Instant;
import java.util.Optional;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.apache.spark.sql.connector.read.streaming.ReadLimit;
import org.apache.spark.sql.connector.read.streaming.ReadMaxRows;
import org.apache.spark.sql.connector.read.streaming.SupportsTriggerAvailableNow;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** A streaming source that follows a table's commits, with a limit on the rows in each batch. */
final class TableStream implements MicroBatchStream, SupportsTriggerAvailableNow {
  private static final long USUAL_ROWS = 50_000_000;

  /**
   * The stream's offset. It also records where the stream began, since Spark asks for the initial
   * offset again when it replays the first batch, and the table may have changed by then.
   */
  private static final class Mark extends Offset {
    final String tableId;
    final Position at;
    final Position first;

    Mark(String tableId, Position at, Position first) {
      this.tableId = tableId;
      this.at = at;
      this.first = first;
    }

    @Override
    public String json() {
      return JsonNodeFactory.instance
          .objectNode()
          .put("table", tableId)
          .put("version", at.version())
          .put("file", at.file())
          .put("whole", at.allFiles())
          .put("firstVersion", first.version())
          .put("firstWhole", first.allFiles())
          .toString();
    }
  }

  private static final Position UNKNOWN = new Position(-1, 0, false);

  private final ScanSource source;
  private final TableFollower follower;
  private final String tableId;
  private final long maxRows;
  private final Optional<Long> startingVersion;
  private final Optional<Instant> startingTime;
  private long lastVersion = Long.MAX_VALUE;

  TableStream(ScanSource source, CaseInsensitiveStringMap options) {
    if (options.containsKey(STARTING_VERSION) && options.containsKey(STARTING_TIMESTAMP)) {
      throw CarbyneException.invalid(
          "Give %s or %s, but not both.", STARTING_VERSION, STARTING_TIMESTAMP);
    }
    this.source = source;
    this.follower =
        source
            .table()
            .follow(source.name(), source.snapshot(), options.getBoolean(IGNORE_DELETES, false));
    this.tableId = source.snapshot().definition().id();
    this.startingVersion = Optional.ofNullable(options.get(STARTING_VERSION)).map(Versions::parse);
    this.startingTime =
        Optional.ofNullable(options.get(STARTING_TIMESTAMP)).map(Versions::parseTime);
    String rows = options.getOrDefault(MAX_ROWS_PER_TRIGGER, Long.toString(USUAL_ROWS)).strip();
    if (!rows.matches("[1-9][0-9]{0,17}")) {
      throw CarbyneException.invalid(
          "maxRowsPerTrigger cannot be '%s'. Give a whole number above 0.", rows);
    }
    this.maxRows = Long.parseLong(rows);
  }

  @Override
  public Offset initialOffset() {
    return new Mark(tableId, UNKNOWN, UNKNOWN);
  }

  @Override
  public void prepareForTriggerAvailableNow() {
    lastVersion = follower.newestVersion();
  }

  @Override
  public Offset latestOffset(Offset start, ReadLimit limit) {
    long newest = Math.min(lastVersion, follower.newestVersion());
    Mark from = (Mark) start;
    if (from.at.equals(UNKNOWN)) {
      Optional<Long> version =
          startingVersion.or(() -> startingTime.map(source.table()::firstVersionFrom));
      Position first = new Position(version.orElse(newest), 0, version.isEmpty());
      Position end = advance(first, limit, newest);
      return end.equals(first) ? start : new Mark(tableId, end, first);
    }
    return new Mark(tableId, advance(from.at, limit, newest), from.first);
  }

  private Position advance(Position from, ReadLimit limit, long newest) {
    return follower.advance(
        from, limit instanceof ReadMaxRows rows ? rows.maxRows() : Long.MAX_VALUE, newest);
  }

  @Override
  public ReadLimit getDefaultReadLimit() {
    return ReadLimit.maxRows(maxRows);
  }

  @Override
  public Offset latestOffset() {
    throw new IllegalStateException("Spark asks a source with a read limit in the other way");
  }

  @Override
  public InputPartition[] planInputPartitions(Offset start, Offset end) {
    Mark to = (Mark) end;
    Position from = ((Mark) start).at.equals(UNKNOWN) ? to.first : ((Mark) start).at;
    return from.equals(to.at)
        ? new InputPartition[0]
        : SplitReaders.partitions(follower.between(from, to.at));
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return new SplitReaders(SparkTypes.inQueries(source.schema()));
  }

  @Override
  public Offset deserializeOffset(String json) {
    JsonNode saved;
    try {
      saved = new ObjectMapper().readTree(json);
    } catch (JsonProcessingException e) {
      throw new CarbyneException(
          ErrorCode.CORRUPT,
          "The checkpoint's offset %s is damaged. Start with a new checkpoint.".formatted(json),
          e);
    }
    if (!saved.path("table").asText().equals(tableId)) {
      throw CarbyneException.invalid(
          "The checkpoint is of another table than the one now at %s. Start with a new checkpoint.",
          source.table().storage().location());
    }
    return new Mark(
        tableId,
        new Position(
            saved.path("version").asLong(),
            saved.path("file").asInt(),
            saved.path("whole").asBoolean()),
        new Position(saved.path("firstVersion").asLong(), 0, saved.path("firstWhole").asBoolean()));
  }

  @Override
  public void commit(Offset end) {}

  @Override
  public void stop() {}

  @Override
  public String toString() {
    return "Carbyne " + source.name();
  }
}
