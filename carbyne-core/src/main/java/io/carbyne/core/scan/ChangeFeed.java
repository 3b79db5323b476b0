package io.carbyne.core.scan;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.meta.DeletionVector;
import io.carbyne.core.meta.SchemaMapping;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rows that some commits inserted and deleted. An update is both; compaction is neither.
 *
 * @param schema the table's columns at the last of those commits, and then two of the feed's own
 */
public record ChangeFeed(Schema schema, TableScan scan) {
  private static final String TYPE = "_change_type";
  private static final String VERSION = "_commit_version";

  /**
   * The changes from commit {@code first} to commit {@code last}, both included. The range may be
   * empty.
   */
  public static ChangeFeed of(TableReader table, long first, long last) {
    if (first < 0 || first - 1 > last) {
      throw CarbyneException.invalid(
          "There are no changes from version %s to version %s. Give the earlier version first.",
          first, last);
    }
    return upTo(table, first, table.log().at(last));
  }

  /** From commit {@code first} to a snapshot's, with that snapshot's columns. */
  public static ChangeFeed upTo(TableReader table, long first, Snapshot end) {
    Builder feed = new Builder(table, end);
    Snapshot before = before(table, first);
    if (first == 0) {
      feed.addCreation(before);
    }
    table.log().history().replay(before, end.version(), feed::add);
    return new ChangeFeed(feed.schema, TableScan.over(table, end, feed.rows));
  }

  /** The commit that changed the rows of one of the scan's files. */
  public long versionOf(FileScanTask file) {
    return ((Value.Integral) constant(file, 1)).value();
  }

  public boolean isInserted(FileScanTask file) {
    return constant(file, 2).equals(Value.of("insert"));
  }

  private Value constant(FileScanTask file, int fromEnd) {
    return requireNonNull(
        file.statistics(schema.fields().get(schema.fields().size() - fromEnd).id()).min());
  }

  private static Snapshot before(TableReader table, long first) {
    long horizon = table.log().latest().horizon();
    if (first == horizon) {
      Snapshot oldest = table.log().at(horizon);
      // Only a forced clean-up sets the horizon to its own version, and it changes no row.
      if (oldest.horizon() == horizon) {
        return oldest;
      }
    }
    if (first <= horizon) {
      throw new CarbyneException(
          ErrorCode.VERSION_EXPIRED,
          "The changes of version %s of the table at %s have been cleaned by CLEAN FILES. Read the table at version %s, and its changes from %s on."
              .formatted(first, table.storage().location(), horizon, horizon + 1));
    }
    return table.log().at(Math.max(0, first - 1));
  }

  /** The feed's own columns are read as added columns are: as a constant for each segment. */
  private static final class Builder {
    private final TableReader table;
    private final Snapshot end;
    private final Field type;
    private final Field version;
    private final Schema schema;
    private final List<SegmentRows> rows = new ArrayList<>();

    Builder(TableReader table, Snapshot end) {
      this.table = table;
      this.end = end;
      this.type = Field.of(end.nextFieldId(), TYPE, Type.STRING).withNullable(false);
      this.version = Field.of(end.nextFieldId() + 1, VERSION, Type.BIGINT).withNullable(false);
      List<Field> fields = new ArrayList<>(end.definition().schema().fields());
      for (Field own : List.of(type, version)) {
        if (fields.stream().anyMatch(field -> field.name().equalsIgnoreCase(own.name()))) {
          throw CarbyneException.invalid(
              "The table has a column %s, and so does its change feed. Rename the column.",
              own.name());
        }
        fields.add(own);
      }
      this.schema = new Schema(fields);
    }

    void add(Snapshot before, Snapshot after) {
      if (after.milestones().rearrangement() != after.version()) {
        addMissing("delete", before, after, after.version());
        addMissing("insert", after, before, after.version());
      }
    }

    /** A table that a query or a load created has rows in its first version. */
    void addCreation(Snapshot first) {
      for (Segment segment : first.liveSegments()) {
        rows.add(
            new SegmentRows(
                segment, mapping(first, segment, "insert", 0), 0, missing(segment, null)));
      }
    }

    /** Adds the rows that one snapshot has and another lacks. */
    private void addMissing(String change, Snapshot having, Snapshot lacking, long commit) {
      for (Segment segment : having.liveSegments()) {
        Segment other = lacking.liveSegment(segment.id());
        Map<Integer, RowChoice> chosen = segment.equals(other) ? Map.of() : missing(segment, other);
        if (!chosen.isEmpty()) {
          rows.add(new SegmentRows(segment, mapping(having, segment, change, commit), 0, chosen));
        }
      }
    }

    private static Map<Integer, RowChoice> missing(Segment segment, @Nullable Segment other) {
      Map<Integer, RowChoice> chosen = new HashMap<>();
      for (int file = 0; file < segment.fileCount(); file++) {
        DeletionVector deleted = segment.deletesOf(file);
        DeletionVector otherDeleted = other == null ? null : other.deletesOf(file);
        boolean lacksFile = other == null || !other.hasFile(file);
        if (segment.hasFile(file)
            && (lacksFile || (otherDeleted != null && !otherDeleted.equals(deleted)))) {
          chosen.put(
              file,
              new RowChoice(otherDeleted != null && !lacksFile ? otherDeleted : null, deleted));
        }
      }
      return chosen;
    }

    private SchemaMapping mapping(Snapshot having, Segment segment, String change, long commit) {
      Schema stored = end.schemas().get(segment.schema());
      if (!having.definition().id().equals(end.definition().id())
          || !SchemaMapping.fits(stored, end.definition())) {
        throw new CarbyneException(
            ErrorCode.UNSUPPORTED,
            "The rows that version %s of the table at %s changed do not fit its columns at version %s, since it was replaced or restored. Read the table anew from that version."
                .formatted(commit, table.storage().location(), end.version()));
      }
      Map<Integer, Value> constants = new HashMap<>(end.definition().initialDefaults());
      constants.put(type.id(), Value.of(change));
      constants.put(version.id(), Value.of(commit));
      return new SchemaMapping(stored, schema, constants);
    }
  }
}
