package io.carbyne.load.csv;

import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.Vector;
import io.carbyne.load.source.RecordFault;
import io.carbyne.load.text.LineBreaks;
import io.carbyne.load.text.Swar;
import io.carbyne.load.text.Utf8;
import io.carbyne.load.value.FolderValues;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses messages that are each one CSV record, such as Kafka's, as a load parses its lines. */
public final class CsvMessages {
  /**
   * Room for a line break, and for the bytes that the tokenizer's eight-byte reads touch beyond it.
   */
  private static final int SLACK = 1 + Swar.SLACK;

  private final Tokenizer tokenizer;
  private final RowParser parser;
  private final List<Vector> columns;
  private final Vector[] vectors;
  private byte[] line = {};
  private boolean hasRow;

  /** With {@code force}, a bad cell becomes null and the rest of its row is kept. */
  public CsvMessages(Schema schema, CsvOptions options, boolean force) {
    RowParser.checkLimits(schema);
    FileShape shape = FileShape.headerless(schema, options, FolderValues.NONE, RowSample.NONE);
    tokenizer = new Tokenizer(shape.syntax());
    parser =
        new RowParser(
            schema, shape.fields(), false, FolderValues.NONE, options.valueFormat(), force);
    columns = Batch.newColumns(schema);
    vectors = columns.toArray(Vector[]::new);
  }

  /** Parses a message. Returns the reason why it is bad, or null if it is good. */
  public @Nullable String parse(byte[] message) {
    hasRow = false;
    columns.forEach(Vector::clear);
    int length = message.length;
    while (length > 0 && LineBreaks.is(message[length - 1])) {
      length--;
    }
    if (length == 0) {
      return "It is empty.";
    }
    line = line.length < length + SLACK ? new byte[2 * length + SLACK] : line;
    System.arraycopy(message, 0, line, 0, length);
    Arrays.fill(line, length, length + SLACK, (byte) 0);
    line[length] = '\n';
    if (Utf8.firstInvalid(line, 0, length) < length) {
      return "It is not UTF-8.";
    } else if (tokenizer.read(line, 0, length + 1) != length + 1) {
      return "It is not one CSV record: it has more lines, or a quote that does not close.";
    }
    RecordFault fault = parser.append(tokenizer.cells(), vectors, 0);
    hasRow = fault == null || fault.appended() == RecordFault.Appended.FORCED_ROW;
    return fault == null ? null : fault.reason();
  }

  /**
   * Returns the row of the last message, or null if it produced none. The next call of {@link
   * #parse} overwrites the row.
   */
  public @Nullable Batch row() {
    return hasRow ? new Batch(columns, 1) : null;
  }
}
