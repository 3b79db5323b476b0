package io.carbyne.spark;

import static io.carbyne.spark.testing.TestSpark.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.spark.testing.TestSpark;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonLoadTest {
  private final SparkSession spark = TestSpark.fresh();
  @TempDir Path folder;

  @BeforeEach
  void create() {
    spark.sql("CREATE TABLE t (id int, s string, m map<string, struct<a: int>>) USING carbyne");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'id':1,'s':'é'}\n\n{'ID':'2','M':{'k':{'A':3}},'other':[{}]}\n",
        "{'id':1.0,'s':'é'}\n{'id':2.00,'m':{'k':{'a':3.0}}}",
        "\uFEFF{'id':1,'s':'é'}{'id':2,'m':{'k':{'a':3}}}",
        "[\n{'id':1,\n's':'é'},\r\n{'id':2,'s':null,'m':{'k':{'a':3}}}\n]"
      })
  void everyObjectIsARow(String json) throws IOException {
    for (String options : List.of("", ", 'MULTILINE'='true'")) {
      load(json.getBytes(UTF_8), options);
      assertThat(rows(spark, "SELECT * FROM t")).containsExactly("1|é|NULL", "2|NULL|{k -> {3}}");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      value = {
        "{'id':2},{'id':3}; Unexpected character",
        "{'id':2,'ID':3}; twice",
        "{'di':2}; none of the table's columns",
        "{'m':[1]}; Expected an object",
        "{'id':2.5}; not a whole number",
        "{'m':{'k':{'a':1},'k':null}}; twice",
        "{'s':'\\ud800'}; surrogate",
        "7; Expected an object",
        "{; MULTILINE"
      })
  void aBadLineIsNamedOrDropped(String line, String cause) throws IOException {
    byte[] json = ("{'id':1}\n" + line + "\n{'id':4}").getBytes(UTF_8);
    assertThatThrownBy(() -> load(json, "")).hasMessageContainingAll("in.json, line 2", cause);
    assertThat(load(json, ", 'BAD_RECORDS_ACTION'='IGNORE'")).startsWith("0|2|1|");
  }

  @Test
  void anObjectInAStringColumnKeepsEveryDigit() throws IOException {
    load(
        "{'s':{'a':[0.12345678901234567890123, 1.10],'b':{'c':1e400}},'id':1}".getBytes(UTF_8), "");

    assertThat(rows(spark, "SELECT id, s FROM t"))
        .containsExactly(
            "1|{'a':[0.12345678901234567890123,1.10],'b':{'c':1e400}}".replace('\'', '"'));
  }

  @Test
  void otherEncodingsMustBeNamed() throws IOException {
    byte[] json = "{'s':'é'}".getBytes(StandardCharsets.ISO_8859_1);
    assertThatThrownBy(() -> load(json, "")).hasMessageContainingAll("in.json", "ENCODING");
    load(json, ", 'ENCODING'='latin1'");
    assertThat(rows(spark, "SELECT s FROM t")).containsExactly("é");
  }

  @Test
  void valuesHaveTheSpellingsAndPatternsOfCsv() throws IOException {
    spark.sql(
        "CREATE OR REPLACE TABLE t (d date, ts timestamp_ntz, x double, n map<int, decimal(4,1)>, b binary) USING carbyne");
    load("{'d':'14 Mar 2024','ts':'2024/3/14 8:30','x':NaN,'n':{'1':2.5},'b':'aGk='}", "");
    assertThat(rows(spark, "SELECT d, string(ts), x, string(n), string(b) FROM t"))
        .containsExactly("2024-03-14|2024-03-14 08:30:00|NaN|{1 -> 2.5}|hi");

    spark.sql("SET carbon.timestamp.format = dd.MM.yyyy HH:mm");
    load(
        "{'d':'01/03/2024','ts':'02.03.2024 10:00','x':1.5,'n':{'1':'2,5'}}",
        ", 'DATEFORMAT'='dd/MM/yyyy', 'DECIMAL_SEPARATOR'=','");
    assertThat(rows(spark, "SELECT d, string(ts), x, string(n) FROM t"))
        .containsExactly("2024-03-01|2024-03-02 10:00:00|1.5|{1 -> 2.5}");
    for (String date : List.of("2024", "2024-03-14 or so", "2024-03-14T23:00:00Z")) {
      assertThatThrownBy(() -> load("{'d':'" + date + "'}", ""))
          .hasMessageContainingAll(date, "DATEFORMAT");
    }
  }

  @Test
  void aBadObjectAmongOthersIsTheOnlyOneLost() throws IOException {
    String bad = "{'id':'x','s':'b'}";
    Path log = folder.resolve("log");
    for (String json :
        List.of(
            "{'id':1}" + bad + "{'id':3}",
            "{'id':1}\r\n[" + bad + ",{'id':3}]",
            " [{'id':1},\n" + bad + ",{'id':3}]",
            "{\n'id':1\n}\n" + bad + "{'id':3}")) {
      assertThat(load(json, ", 'BAD_RECORDS_ACTION'='FORCE', 'BAD_RECORD_PATH'='" + log + "'"))
          .contains("|3|1|0|");
      assertThat(rows(spark, "SELECT id, s FROM t")).containsExactly("1|NULL", "NULL|b", "3|NULL");
    }
    assertThat(TestSpark.files(log))
        .hasSize(4)
        .allSatisfy(
            file ->
                assertThat(file)
                    .content(UTF_8)
                    .endsWith(",\"" + bad.replace("'", "\"\"") + "\"\r\n"));
    assertThatThrownBy(() -> load("{'id':1}\n{'id'", ", 'BAD_RECORDS_ACTION'='FORCE'"))
        .hasMessageContainingAll("line 2", "FORCE cannot");
  }

  @Test
  void theNoteNamesWhatWasLeftOutAndWhatWasNeverThere() throws IOException {
    assertThat(load("{'id':1,'colour':'red'}\n{'id':2,'m':{'k':{'size':1}}}", ""))
        .endsWith(
            "|Left out, since no column takes them: colour, m.size. Null, since no record had them: m.a, s.");
    assertThat(load("{'id':1,'s':null}\n{'m':{'k':{'a':1}}}", "")).endsWith("|NULL");
  }

  @Test
  void aKeyThatNearlySpellsAColumnThatItsFileLacksIsRefused() throws IOException {
    spark.sql(
        "CREATE OR REPLACE TABLE t (id int, min_fee int, s struct<town: string>) USING carbyne");
    assertThatThrownBy(
            () -> load("{'id':1,'s':{'twon':'Oslo'}}", ", 'BAD_RECORDS_ACTION'='IGNORE'"))
        .hasMessageContainingAll("in.json", "s.town", "s.twon");
    assertThatThrownBy(() -> load("{'id':1,'max_fee':2}", ""))
        .hasMessageContainingAll("min_fee", "max_fee", "IGNORE_FIELDS");
    assertThat(rows(spark, "SELECT * FROM t")).isEmpty();

    assertThat(load("{'id':1,'max_fee':2}", ", 'IGNORE_FIELDS'='max_fee'"))
        .doesNotContain("max_fee");
    assertThat(load("{'id':1,'max_fee':2}\n{'min_fee':1}", "")).contains("takes them: max_fee.");
  }

  @Test
  void aRecordHasTheLimitsOfCsvAndAFileHasNone() throws IOException {
    spark.sql("CREATE OR REPLACE TABLE t (s string, a array<struct<x: char(1000)>>) USING carbyne");
    String ignoring = " OVERWRITE INTO TABLE t OPTIONS ('BAD_RECORDS_ACTION'='IGNORE')";
    String megabyte = "x".repeat(1 << 20);
    for (String start : List.of("{}\n", "[{},\n")) {
      Path huge = gzip(start + "{\"s\":\"", megabyte, 200, "\"}");
      assertThatThrownBy(() -> spark.sql("LOAD DATA INPATH '" + huge + "'" + ignoring))
          .hasMessageContainingAll("in.JSON.GZ, line 2", "limit of 64 MB");
    }
    Path parts = gzip("{\"a\":[", "{},".repeat(1000), 100, "{}]}");
    assertThatThrownBy(() -> spark.sql("LOAD DATA INPATH '" + parts + "'" + ignoring))
        .hasMessageContainingAll("line 1", "arrays and maps");

    Path oneLine = gzip("[", "{\"s\":\"é\",\"pad\":\"" + megabyte + "\"},", 70, "{}]");
    spark.sql("LOAD DATA INPATH '" + oneLine + "'" + ignoring);
    assertThat(rows(spark, "SELECT count(*), count_if(s = 'é') FROM t")).containsExactly("71|70");
  }

  /** Members of gzip may follow one another, so the middle is compressed only once. */
  private Path gzip(String start, String middle, int times, String end) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    file.write(gzip(start));
    Collections.nCopies(times, gzip(middle)).forEach(file::writeBytes);
    file.write(gzip(end));
    return Files.write(folder.resolve("in.JSON.GZ"), file.toByteArray());
  }

  private static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  private String load(String json, String options) throws IOException {
    return load(json.getBytes(UTF_8), options);
  }

  private String load(byte[] json, String options) throws IOException {
    byte[] quoted = json.clone();
    IntStream.range(0, json.length).filter(i -> json[i] == '\'').forEach(i -> quoted[i] = '"');
    Path file = Files.write(folder.resolve("in.json"), quoted);
    return rows(
            spark,
            "LOAD DATA INPATH '%s' OVERWRITE INTO TABLE t OPTIONS ('FORMAT'='json'%s)"
                .formatted(file, options))
        .get(0);
  }
}
