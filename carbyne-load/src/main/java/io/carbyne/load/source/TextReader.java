package io.carbyne.load.source;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import io.carbyne.format.vector.Vector;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Collects a split's records into batches of the table's columns, and applies the bad-record
 * action.
 */
public abstract class TextReader implements BatchReader {
  private static final int BATCH_ROWS = 4096;
  private static final long BATCH_BYTES = 8 << 20;
  private static final long MAX_RETAINED_BYTES = 4 * BATCH_BYTES;

  private final SourceFile file;
  private final BadRecordAction action;
  private final @Nullable Consumer<BadRecord> log;
  // The columns whose values can take far more memory than their text.
  private final int[] expanding;
  private List<Vector> columns;
  private long badRecords;

  protected TextReader(
      SourceFile file, Schema schema, BadRecordAction action, @Nullable Consumer<BadRecord> log) {
    this.file = file;
    this.action = action;
    this.log = log;
    columns = Batch.newColumns(schema);
    expanding =
        IntStream.range(0, columns.size()).filter(i -> expands(columns.get(i).type())).toArray();
  }

  private static boolean expands(Type type) {
    return type.isNested() || type.kind() == Kind.CHAR;
  }

  /** Moves to the next record. False at the end. */
  protected abstract boolean nextRecord();

  /**
   * Appends the current record as this row of the vectors. Returns its fault, or null if it is
   * good.
   */
  protected abstract @Nullable RecordFault append(Vector[] vectors, int row);

  protected abstract int recordBytes();

  /** The line on which the record starts. */
  protected abstract long line();

  /** The current record's cells as they are written in the file. */
  protected abstract List<String> cells();

  /** The number of blank lines and title lines skipped so far. */
  public abstract long skippedLines();

  /** How the fields so far matched the columns. */
  public abstract FieldUsage fields();

  /** The number of bad records so far, including those that {@link BadRecordAction#FORCE} kept. */
  public final long badRecords() {
    return badRecords;
  }

  @Override
  public final @Nullable Batch next() {
    columns = Batch.recycle(columns, MAX_RETAINED_BYTES);
    Vector[] vectors = columns.toArray(Vector[]::new);
    int rows = 0;
    long bytes = 0;
    while (rows < BATCH_ROWS
        && bytes + expandedBytes(vectors, rows) < BATCH_BYTES
        && nextRecord()) {
      RecordFault fault = append(vectors, rows);
      if (fault == null || keepsDespite(fault)) {
        rows++;
        bytes += recordBytes() + (long) Long.BYTES * vectors.length;
      } else {
        for (Vector vector : vectors) {
          vector.truncate(rows);
        }
      }
    }
    return rows == 0 ? null : new Batch(columns, rows);
  }

  private long expandedBytes(Vector[] vectors, int rows) {
    long bytes = 0;
    for (int column : expanding) {
      bytes += vectors[column].sizeInBytes(0, rows);
    }
    return bytes;
  }

  private boolean keepsDespite(RecordFault fault) {
    badRecords++;
    if (log != null) {
      log.accept(new BadRecord(file.name(), line(), cells(), fault.reason()));
    }
    return switch (action) {
      case FAIL ->
          throw failure(
              fault,
              "To load past bad records, set BAD_RECORDS_ACTION to FORCE, IGNORE or REDIRECT.");
      case FORCE -> {
        if (fault.appended() != RecordFault.Appended.FORCED_ROW) {
          String why =
              fault.appended() == RecordFault.Appended.NOTHING
                  ? "FORCE cannot tell which field belongs to which column."
                  : "FORCE cannot store null in a NOT NULL column.";
          throw failure(
              fault, why + " Set BAD_RECORDS_ACTION to IGNORE or REDIRECT to drop such rows.");
        }
        yield true;
      }
      case IGNORE, REDIRECT -> false;
    };
  }

  private CarbyneException failure(RecordFault fault, String remedy) {
    return SourceErrors.at(ErrorCode.BAD_RECORD, file, line(), fault.reason() + " " + remedy);
  }
}
