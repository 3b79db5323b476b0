package io.carbyne.load.json;

import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.Vector;
import io.carbyne.load.source.FieldUsage;
import io.carbyne.load.source.RecordFault;
import io.carbyne.load.text.Utf8;
import io.carbyne.load.value.FolderValues;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses messages that are each one JSON object, such as Kafka's, as a load parses its lines. */
public final class JsonMessages {
  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(StandardCharsets.UTF_8);

  private final JsonRecordParser parser;
  private final List<Vector> columns;
  private final Vector[] vectors;
  private final boolean force;
  private boolean hasRow;

  /** With {@code force}, a bad value becomes null and the rest of its row is kept. */
  public JsonMessages(Schema schema, JsonOptions options, boolean force) {
    parser = new JsonRecordParser(schema, options, FolderValues.NONE);
    columns = Batch.newColumns(schema);
    vectors = columns.toArray(Vector[]::new);
    this.force = force;
  }

  /**
   * Gives what is wrong with a message, or null. A stream has no end at which to ask whether any
   * message had a column, so each message that nearly spells a column that it lacks is bad.
   */
  public @Nullable String parse(byte[] message) {
    columns.forEach(Vector::clear);
    boolean hasByteOrderMark =
        Arrays.equals(message, 0, Math.min(3, message.length), BYTE_ORDER_MARK, 0, 3);
    int start = hasByteOrderMark ? BYTE_ORDER_MARK.length : 0;
    RecordFault fault =
        Utf8.isValid(message)
            ? parser.append(message, start, message.length - start, vectors, 0)
            : new RecordFault("It is not UTF-8.", RecordFault.Left.NOTHING);
    JsonObjectParser.NearMiss miss = fault == null ? parser.nearMissOfLastRecord() : null;
    if (miss != null) {
      fault =
          new RecordFault(
              FieldUsage.nearMiss(miss.key(), miss.column()), RecordFault.Left.FORCED_ROW);
    }
    hasRow = fault == null || (force && fault.left() == RecordFault.Left.FORCED_ROW);
    return fault == null ? null : fault.reason();
  }

  /** The last message's row, if it gave one. The next message overwrites it. */
  public @Nullable Batch row() {
    return hasRow ? new Batch(columns, 1) : null;
  }
}
