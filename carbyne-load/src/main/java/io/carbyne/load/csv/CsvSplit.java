package io.carbyne.load.csv;

import io.carbyne.format.type.Schema;
import io.carbyne.load.source.BadRecord;
import io.carbyne.load.source.BadRecordAction;
import io.carbyne.load.source.TextReader;
import io.carbyne.load.source.TextSplit;
import io.carbyne.load.value.FolderValues;
import io.carbyne.load.value.ValueFormat;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The records of one file that start in a range of its bytes. */
public final class CsvSplit implements TextSplit {
  private static final long serialVersionUID = 1;

  private final LineRange range;
  private final LineStart start;
  private final long firstLine;
  private final FileShape shape;
  private final Schema columns;
  private final ValueFormat valueFormat;

  CsvSplit(
      LineRange range,
      LineStart start,
      long firstLine,
      FileShape shape,
      Schema columns,
      ValueFormat valueFormat) {
    this.range = range;
    this.start = start;
    this.firstLine = firstLine;
    this.shape = shape;
    this.columns = columns;
    this.valueFormat = valueFormat;
  }

  @Override
  public long length() {
    long end = Math.min(range.end(), range.text().file().length());
    return range.first() ? end : end - range.start();
  }

  @Override
  public TextReader open(BadRecordAction action, @Nullable Consumer<BadRecord> log) {
    FolderValues folders = range.text().file().folders();
    RowParser rows =
        new RowParser(
            columns,
            shape.fields(),
            shape.spaced(),
            folders,
            valueFormat,
            action == BadRecordAction.FORCE);
    RecordReader records = new RecordReader(range, start, firstLine, shape);
    return new CsvReader(records, rows, columns, shape, action, log);
  }
}
