package io.carbyne.load.csv;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.testing.LocalTasks;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.load.source.BadRecord;
import io.carbyne.load.source.BadRecordAction;
import io.carbyne.load.source.SourceFile;
import io.carbyne.load.source.TextReader;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A load to try, with its outcome as plain objects. */
record Load(Schema schema, Map<String, String> options, BadRecordAction action, long splitBytes) {
  static final ZoneId ZONE = ZoneId.of("Europe/Berlin");

  record Outcome(List<List<Object>> rows, List<BadRecord> redirected, long bad, long skipped) {}

  static Load into(Schema schema) {
    return new Load(schema, Map.of(), BadRecordAction.FAIL, Long.MAX_VALUE);
  }

  /** Columns named a, b, c and so on. */
  static Load into(Type... types) {
    return into(
        new Schema(
            IntStream.range(0, types.length)
                .mapToObj(i -> Field.of(i, Character.toString('a' + i), types[i]))
                .toList()));
  }

  /** A row as PlainRows has it, from strings, integers and nulls. */
  static List<Object> row(Object... cells) {
    return Arrays.stream(cells).map(Load::plain).toList();
  }

  private static Object plain(Object cell) {
    if (cell instanceof String text) {
      return Value.of(text);
    }
    return cell instanceof Integer number ? (Object) number.longValue() : cell;
  }

  Load with(String option, String value) {
    Map<String, String> more = new HashMap<>(options);
    more.put(option, value);
    return new Load(schema, more, action, splitBytes);
  }

  Load headerless() {
    return with("HEADER", "false");
  }

  Load on(BadRecordAction newAction) {
    return new Load(schema, options, newAction, splitBytes);
  }

  Load splitEvery(long bytes) {
    return new Load(schema, options, action, bytes);
  }

  List<CsvSplit> plan(SourceFile... files) {
    return CsvPlanner.plan(
        List.of(files),
        schema,
        CsvOptions.parse(options, ZONE),
        new LocalTasks(1, false),
        splitBytes);
  }

  Outcome run(SourceFile... files) {
    return read(plan(files));
  }

  Outcome run(String text) {
    return run(MemorySource.of(text));
  }

  Outcome read(List<CsvSplit> splits) {
    List<List<Object>> rows = new ArrayList<>();
    List<BadRecord> redirected = new ArrayList<>();
    long bad = 0;
    long skipped = 0;
    for (CsvSplit split : splits) {
      TextReader reader =
          split.open(action, action == BadRecordAction.REDIRECT ? redirected::add : null);
      rows.addAll(PlainRows.drain(reader));
      bad += reader.badRecords();
      skipped += reader.skippedLines();
    }
    return new Outcome(rows, redirected, bad, skipped);
  }

  List<List<Object>> rows(String text) {
    return run(text).rows();
  }

  /** The value of a file that is one cell. */
  Object value(String cell) {
    return headerless().with("DELIMITER", "~").rows(cell).get(0).get(0);
  }

  void refusesValue(String cell, String... words) {
    headerless().with("DELIMITER", "~").refuses(cell, words);
  }

  void refuses(String text, String... words) {
    refuses(MemorySource.of(text), words);
  }

  void refuses(SourceFile file, String... words) {
    assertThatThrownBy(() -> run(file))
        .isInstanceOf(CarbyneException.class)
        .hasMessageContainingAll(words);
  }
}
