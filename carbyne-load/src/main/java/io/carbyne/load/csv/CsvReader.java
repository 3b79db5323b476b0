package io.carbyne.load.csv;

import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Vector;
import io.carbyne.load.source.BadRecord;
import io.carbyne.load.source.BadRecordAction;
import io.carbyne.load.source.FieldUsage;
import io.carbyne.load.source.RecordFault;
import io.carbyne.load.source.SourceErrors;
import io.carbyne.load.source.TextReader;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The rows of a split of CSV. */
final class CsvReader extends TextReader {
  private final RecordReader records;
  private final RowParser parser;
  private final FileShape shape;
  private final RepeatedHeader header;

  CsvReader(
      RecordReader records,
      RowParser parser,
      Schema schema,
      FileShape shape,
      BadRecordAction action,
      @Nullable Consumer<BadRecord> log) {
    super(records.file(), schema, action, log);
    this.records = records;
    this.parser = parser;
    this.shape = shape;
    this.header = new RepeatedHeader(schema, shape);
  }

  @Override
  protected boolean nextRecord() {
    return records.next();
  }

  @Override
  protected @Nullable RecordFault append(Vector[] vectors, int row) {
    if (header.matches(records.cells())) {
      return RepeatedHeader.FAULT;
    }
    RecordFault fault = parser.append(records.cells(), vectors, row);
    return fault == null ? null : examined(fault);
  }

  /**
   * Adds advice to a fault, or throws if the fault is too serious for any BAD_RECORDS_ACTION to
   * skip.
   */
  private RecordFault examined(RecordFault fault) {
    if (parser.hadTooManyParts()) {
      throw SourceErrors.tooManyParts(records.file(), line());
    } else if (records.innerBreaks() > 0 && parser.seemsJoined(records.cells())) {
      throw CsvErrors.joinedLines(
          records.file(), line(), line() + records.innerBreaks(), fault.reason());
    }
    // CarbonData treats a line that starts with # as a comment by default.
    return records.cells().startsWith('#')
        ? new RecordFault(
            fault.reason() + " If the line is a comment, set COMMENTCHAR to '#'.", fault.appended())
        : fault;
  }

  @Override
  protected int recordBytes() {
    return records.recordBytes();
  }

  @Override
  protected long line() {
    return records.line();
  }

  @Override
  protected List<String> cells() {
    return records.cells().texts();
  }

  @Override
  public long skippedLines() {
    return records.skippedLines();
  }

  @Override
  public FieldUsage fields() {
    return FieldUsage.leavingOut(shape.fields().leftOut());
  }

  @Override
  public void close() {
    records.close();
  }
}
