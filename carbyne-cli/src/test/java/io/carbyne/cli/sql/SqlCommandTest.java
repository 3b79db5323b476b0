package io.carbyne.cli.sql;

import static io.carbyne.cli.testing.Outcome.ofCarbyne;
import static io.carbyne.cli.testing.SharedSpark.WAREHOUSE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.cli.Main;
import io.carbyne.cli.testing.Outcome;
import io.carbyne.cli.testing.SharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlCommandTest {
  @TempDir Path folder;

  @BeforeAll
  static void startSpark() {
    SharedSpark.session();
  }

  private static Outcome sql(String script) {
    return ofCarbyne("sql", "--format=csv", "-e", script);
  }

  @Test
  void aScriptCreatesLoadsAndQueriesATable() throws IOException {
    Path csv = Files.writeString(folder.resolve("sales.csv"), "town,n\nOslo,1\nLima,2\nOslo,4\n");
    sql("CREATE TABLE sales (town string, n int) USING carbyne").results();
    sql("LOAD DATA INPATH '%s' INTO TABLE sales".formatted(csv)).results();
    Path script =
        Files.writeString(
            folder.resolve("script.sql"),
            "\uFEFF-- Saved on Windows\r\nSELECT town, sum(n) n FROM sales GROUP BY 1 ORDER BY 1;\r\n");
    assertThat(ofCarbyne("sql", "-f", script).results())
        .isEqualTo("town | n\n-----+--\nLima | 2\nOslo | 5\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      bare_columns | CREATE TABLE %s (id bigint)
      bare_query   | CREATE TABLE %s AS SELECT 1L id
      bare_replace | CREATE OR REPLACE TABLE %s AS SELECT 1L id
      bare_reset   | RESET; CREATE TABLE %s (id bigint)
      bare_like    | CREATE TABLE bare_model (id bigint); CREATE TABLE %s LIKE bare_model
      bare_copy    | CREATE TABLE bare_parquet (id bigint) USING parquet; CREATE TABLE %s LIKE bare_parquet
      bare_view    | CREATE TEMPORARY VIEW bare_ids AS SELECT 1L id; CREATE TABLE %s LIKE bare_ids
      """)
  void aTableWithNoFormatIsCarbynesAndSoOutlivesTheCommand(String table, String script) {
    sql(script.formatted(table)).results();
    sql("INSERT OVERWRITE %s VALUES (7)".formatted(table)).results();
    assertThat(ofCarbyne("cat", SharedSpark.WAREHOUSE.resolve(table), "--format=csv").results())
        .isEqualTo("id\n7\n");
  }

  @Test
  void statementsComeFromStdinWhenItIsNoTerminal() {
    Outcome outcome =
        Outcome.of(
            "SELECT 1 a; SELECT 'é;' b", console -> Main.run(console, "sql", "--format=json"));
    assertThat(outcome.results()).isEqualTo("{\"a\":1}\n{\"b\":\"é;\"}\n");
  }

  @Test
  void sqlAndCatPrintEveryTypeAlike() {
    sql("""
        CREATE TABLE types USING carbyne AS SELECT true a, 1Y b, -5L c, 0.1F d, double('NaN') e,
          1.50 f, 12345678901234567890.123 g, 'é' h, X'00ff' i, DATE '1582-10-10' j,
          TIMESTAMP '2024-01-02 03:04:05.000006' k, TIMESTAMP_NTZ '2024-03-10 02:30:00' l,
          array(1, NULL) m, map('x', named_struct('y', 2)) n, cast(NULL AS int) o
        """)
        .results();
    String row =
        """
        {"a":true,"b":1,"c":-5,"d":0.1,"e":"NaN","f":1.50,"g":12345678901234567890.123,"h":"é",\
        "i":"00ff","j":"1582-10-10","k":"2024-01-02 03:04:05.000006","l":"2024-03-10 02:30:00",\
        "m":[1,null],"n":{"x":{"y":2}},"o":null}
        """;
    assertThat(ofCarbyne("sql", "--format=json", "-e", "SELECT * FROM types").results())
        .isEqualTo(row);
    assertThat(ofCarbyne("cat", "--format=json", WAREHOUSE.resolve("types")).results())
        .isEqualTo(row);
  }

  @Test
  void csvOutputLoadsBackAsTheSameRows() throws IOException {
    String rows =
        "VALUES (1, NULL), (2, ''), (3, r'\\N'), (4, 'a,\"b\"\\nc'), (5, ' x ') AS t(n, s)";
    Path csv = Files.writeString(folder.resolve("out.csv"), sql(rows).results());
    sql("CREATE TABLE back (n int, s string) USING carbyne").results();
    sql("LOAD DATA INPATH '%s' INTO TABLE back".formatted(csv)).results();
    assertThat(sql("SELECT * FROM back ORDER BY n").results()).isEqualTo(Files.readString(csv));
  }

  @Test
  void aLargeResultIsWholeAndInOrder() {
    assertThat(sql("SELECT id FROM range(25000) ORDER BY -id").results())
        .isEqualTo(
            IntStream.range(0, 25_000)
                .mapToObj(i -> (24_999 - i) + "\n")
                .collect(joining("", "id\n", "")));
  }

  @Test
  void theFirstErrorStopsAScriptAndNamesItsLine() {
    Outcome outcome = sql("SELECT 1 a;\n\nSELECT * FROM nowhere;\nSELECT 2 b");
    outcome.assertFailsWith("`nowhere` cannot be found", "statement on line 3");
    assertThat(outcome.out()).isEqualTo("a\n1\n");
    assertThat(outcome.err()).doesNotContain("UnresolvedRelation");
  }

  @Test
  void errorsOfTheParserAndOfTasksHaveNoStackTrace() {
    sql("SELEC 1").assertFailsWith("SELEC");
    sql("SELECT 1 / id FROM range(5)").assertFailsWith("Division by zero");
  }

  @Test
  void aBadRecordNamesItsFileAndLoadsNothing() throws IOException {
    Path csv = Files.writeString(folder.resolve("bad.csv"), "n\n1\nmany\n");
    sql("CREATE TABLE strict (n int) USING carbyne").results();
    sql("LOAD DATA INPATH '%s' INTO TABLE strict".formatted(csv))
        .assertFailsWith("bad.csv", "many");
    assertThat(sql("SELECT count(*) n FROM strict").results()).isEqualTo("n\n0\n");
  }

  @Test
  void aQueryOfADamagedFileNamesIt() throws IOException {
    sql("CREATE TABLE damaged USING carbyne AS SELECT id FROM range(0, 100, 1, 1)").results();
    Path file;
    try (Stream<Path> files = Files.walk(WAREHOUSE.resolve("damaged"))) {
      file = files.filter(path -> path.toString().endsWith("-0.carbyne")).findAny().orElseThrow();
    }
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 40));
    sql("SELECT sum(id % 7) FROM damaged").assertFailsWith(file.getFileName().toString());
  }

  @Test
  void aWarningIsOneLineOnStderr() {
    Outcome outcome =
        sql("CREATE TABLE old (s string) USING carbyne TBLPROPERTIES ('DICTIONARY_INCLUDE'='s')");
    assertThat(outcome.err()).startsWith("Warning: ").hasLineCount(1);
    assertThat(outcome.exitCode()).isZero();
  }
}
