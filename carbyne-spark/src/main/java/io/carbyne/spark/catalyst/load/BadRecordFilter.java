package io.carbyne.spark.catalyst.load;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.load.BadRecords;
import io.carbyne.load.Rejects;
import io.carbyne.load.source.BadRecord;
import io.carbyne.load.source.BadRecordWriter;
import io.carbyne.load.source.FieldUsage;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * Applies BAD_RECORDS_ACTION to rows of Parquet or ORC. Each row has three extra cells after its
 * columns: the reason why it is bad (null for a good row), the name of its file, and its original
 * values as text.
 */
record BadRecordFilter(int columnCount, BadRecords badRecords, RejectCounts counts)
    implements Serializable {

  Iterator<InternalRow> apply(int task, Iterator<InternalRow> rows) {
    BadRecordWriter log = badRecords.openWriter(task);
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) finished -> log.close());
    return new Iterator<>() {
      private long bad;
      private @Nullable InternalRow next;

      @Override
      public boolean hasNext() {
        while (next == null && rows.hasNext()) {
          InternalRow row = rows.next();
          boolean sound = row.isNullAt(columnCount);
          bad += sound ? 0 : 1;
          next = sound || keepsDespiteFault(row, log) ? row : null;
        }
        if (next == null) {
          counts.report(task, new Rejects(bad, 0, FieldUsage.NONE));
        }
        return next != null;
      }

      @Override
      public InternalRow next() {
        InternalRow row = hasNext() ? next : null;
        if (row == null) {
          throw new NoSuchElementException();
        }
        next = null;
        return row;
      }
    };
  }

  private boolean keepsDespiteFault(InternalRow row, BadRecordWriter log) {
    String reason = row.getString(columnCount);
    String file = row.getString(columnCount + 1);
    ArrayData given = row.getArray(columnCount + 2);
    List<String> cells =
        IntStream.range(0, given.numElements())
            .mapToObj(i -> given.isNullAt(i) ? "" : given.getUTF8String(i).toString())
            .toList();
    if (badRecords.folder() != null) {
      log.accept(new BadRecord(file, 0, cells, reason));
    }
    return switch (badRecords.action()) {
      case FAIL ->
          throw new CarbyneException(
              ErrorCode.BAD_RECORD,
              ("%s has a bad record, %.200s. %s To load past bad records, set BAD_RECORDS_ACTION to"
                      + " FORCE, IGNORE or REDIRECT.")
                  .formatted(file, cells, reason));
      case FORCE -> true;
      case IGNORE, REDIRECT -> false;
    };
  }
}
