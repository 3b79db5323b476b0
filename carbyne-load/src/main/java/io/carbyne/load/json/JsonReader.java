package io.carbyne.load.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.format.vector.Vector;
import io.carbyne.load.source.BadRecord;
import io.carbyne.load.source.BadRecordAction;
import io.carbyne.load.source.FieldUsage;
import io.carbyne.load.source.RecordFault;
import io.carbyne.load.source.SourceErrors;
import io.carbyne.load.source.SourceFile;
import io.carbyne.load.source.TextReader;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The rows of one JSON file. */
final class JsonReader extends TextReader {
  private final SourceFile file;
  private final JsonRecordParser parser;
  private final JsonRecords records;

  JsonReader(JsonSplit split, BadRecordAction action, @Nullable Consumer<BadRecord> log) {
    super(split.file(), split.columns(), action, log);
    file = split.file();
    parser = new JsonRecordParser(split.columns(), split.options(), file.folders());
    records = new JsonRecords(file, split.options());
  }

  @Override
  protected boolean nextRecord() {
    if (records.next()) {
      return true;
    }
    JsonObjectParser.NearMiss miss = parser.nearMissOfAllRecords();
    if (miss != null) {
      throw FieldUsage.misspelt(file.name(), miss.key(), miss.column());
    }
    return false;
  }

  @Override
  protected @Nullable RecordFault append(Vector[] vectors, int row) {
    RecordFault fault =
        parser.append(records.bytes(), records.start(), records.length(), vectors, row);
    if (parser.hadTooManyParts()) {
      throw SourceErrors.tooManyParts(file, line());
    } else if (fault != null
        && fault.appended() == RecordFault.Appended.NOTHING
        && records.splitLine()) {
      Arrays.stream(vectors).forEach(vector -> vector.truncate(row));
      records.next();
      return append(vectors, row);
    }
    return fault;
  }

  @Override
  protected int recordBytes() {
    return records.length();
  }

  @Override
  protected long line() {
    return records.line();
  }

  @Override
  protected List<String> cells() {
    return List.of(new String(records.bytes(), records.start(), records.length(), UTF_8));
  }

  @Override
  public long skippedLines() {
    return records.blankLines();
  }

  @Override
  public FieldUsage fields() {
    return parser.fields();
  }

  @Override
  public void close() {
    records.close();
  }
}
