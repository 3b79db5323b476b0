package io.carbyne.load.csv;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.testing.LocalTasks;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.testing.Seeds;
import io.carbyne.format.type.Type;
import io.carbyne.load.source.BadRecordAction;
import io.carbyne.load.source.SourceFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.QuoteMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SplitTest {
  private static final Load PAIRS = Load.into(Type.STRING, Type.STRING);

  @Test
  void anyTextGivesTheSameOutcomeHoweverItIsSplit() {
    Seeds.forAll(
        1500,
        data -> {
          String delimiter = data.pick(List.of(",", ",", ",,", "，"));
          Load load =
              PAIRS
                  .on(BadRecordAction.REDIRECT)
                  .with("DELIMITER", delimiter)
                  .with("HEADER", data.pick(List.of("true", "false")))
                  .with("QUOTECHAR", data.pick(List.of("\"", "\"", "\"", "")))
                  .with("ESCAPECHAR", data.pick(List.of("", "\\")))
                  .with("COMMENTCHAR", data.pick(List.of("", "#")))
                  .with("MULTILINE", data.pick(List.of("true", "true", "true", "false")));
          List<String> pieces =
              List.of(
                  "x",
                  "é",
                  " ",
                  ",",
                  delimiter,
                  "\n",
                  "\n",
                  "\r",
                  "\r\n",
                  "\"",
                  "\"\n",
                  "\"\"",
                  delimiter + "\"",
                  "\"" + delimiter,
                  "\\",
                  "#",
                  "longer than a word");
          String text =
              data.pick(List.of("", "\uFEFF"))
                  + ("a" + delimiter + "b" + data.pick(List.of("\n", "\r", "\r\n")))
                  + Stream.generate(() -> data.pick(pieces))
                      .limit(data.random().nextInt(40))
                      .collect(Collectors.joining());
          Object whole = outcomeOrError(load, text);
          for (int bytes : new int[] {1, 2, 3, 5, 8, 13, 21, 34}) {
            assertThat(outcomeOrError(load.splitEvery(bytes), text)).as(text).isEqualTo(whole);
          }
        });
  }

  private static Object outcomeOrError(Load load, String text) {
    try {
      return load.run(text);
    } catch (CarbyneException e) {
      return e.getMessage();
    }
  }

  @Test
  void whatCommonsCsvWritesReadsAsItDoesThere() {
    List<String> pieces =
        List.of("x", "深", "😀", " ", ",", ";", "\"", "'", "#", "\n", "\r", "\r\n");
    Seeds.forAll(
        60,
        data -> {
          CSVFormat format =
              CSVFormat.RFC4180
                  .builder()
                  .setDelimiter(data.pick(List.of(",", ";", "\t", "<>")))
                  .setQuote(data.pick(List.of('"', '\'')))
                  .setQuoteMode(data.pick(List.of(QuoteMode.MINIMAL, QuoteMode.ALL)))
                  .setRecordSeparator(data.pick(List.of("\n", "\r\n", "\r")))
                  .get();
          int longest = data.pick(List.of(3, 30, 9000));
          Supplier<String> cell =
              () ->
                  Stream.generate(() -> data.pick(pieces))
                      .limit(1 + data.random().nextInt(longest))
                      .collect(Collectors.joining());
          StringBuilder text = new StringBuilder();
          for (int bytes = data.random().nextInt(200_000); text.length() < bytes; ) {
            print(format, text, cell.get(), cell.get());
          }
          Load load =
              PAIRS
                  .headerless()
                  .with("DELIMITER", format.getDelimiterString())
                  .with("QUOTECHAR", format.getQuoteCharacter().toString())
                  .splitEvery(data.pick(List.of(1000, 50_000, Integer.MAX_VALUE)));
          assertThat(load.rows(text.toString())).isEqualTo(parse(format, text.toString()));
        });
  }

  private static void print(CSVFormat format, StringBuilder text, Object... cells) {
    try {
      format.printRecord(text, cells);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<List<Object>> parse(CSVFormat format, String text) {
    try (CSVParser parser = CSVParser.parse(text, format)) {
      return parser.stream().map(record -> Load.row(record.toList().toArray())).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void errorsFarIntoAFileGiveTrueLines(String multiline) {
    String text = "a,b\r\n" + "\"p\",q\r\n".repeat(100_000) + "short\r\n";
    PAIRS.with("MULTILINE", multiline).splitEvery(70_001).refuses(text, "line 100002:");
  }

  @Test
  void splitsKeepEveryCoreBusyAndStayBounded() {
    assertThat(splitLengths(1 << 20, 8)).hasSize(1);
    assertThat(splitLengths(100 << 20, 8)).hasSize(8);
    assertThat(splitLengths(700 << 20, 4)).hasSize(8);
    assertThat(splitLengths(10L << 30, 2)).allMatch(bytes -> bytes < (128 << 20) + 10);
  }

  private static List<Long> splitLengths(long fileBytes, int cores) {
    RepeatingSource file = new RepeatingSource("a,b\n", "p,q\n", fileBytes);
    CsvOptions options = CsvOptions.parse(Map.of("MULTILINE", "false"), Load.ZONE);
    List<Long> lengths =
        CsvPlanner.plan(List.of(file), PAIRS.schema(), options, new LocalTasks(cores, false))
            .stream()
            .map(CsvSplit::length)
            .toList();
    assertThat(lengths.stream().mapToLong(Long::longValue).sum()).isEqualTo(fileBytes);
    assertThat(file.bytesRead()).as("single lines need no survey").isLessThan(1 << 16);
    return lengths;
  }

  @Test
  void headersSurveysAndSplitsTravelToOtherProcesses() {
    List<SourceFile> files =
        IntStream.range(0, 40)
            .<SourceFile>mapToObj(i -> MemorySource.of("b;a\n\"p\nq\";" + i + "\n"))
            .toList();
    LocalTasks tasks = new LocalTasks(4, true);
    CsvOptions options = tasks.ship(CsvOptions.parse(Map.of(), Load.ZONE));
    List<CsvSplit> splits = CsvPlanner.plan(files, PAIRS.schema(), options, tasks, 4);
    assertThat(tasks.calls()).isEqualTo(2);
    assertThat(PAIRS.read(splits.stream().map(tasks::ship).toList()).rows())
        .isEqualTo(IntStream.range(0, 40).mapToObj(i -> Load.row("" + i, "p\nq")).toList());
  }
}
