package io.carbyne.flink;

import static io.carbyne.core.testing.SharedTable.idsWhere;
import static io.carbyne.flink.LocalFlink.PAIRS;
import static io.carbyne.flink.LocalFlink.declare;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.api.Carbyne;
import io.carbyne.api.CarbyneTable;
import io.carbyne.api.Column;
import io.carbyne.api.ColumnType;
import io.carbyne.api.TableSpec;
import io.carbyne.api.Where;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.testing.DocProgram;
import io.carbyne.core.testing.SharedTable;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.hadoop.testing.Minio;
import io.carbyne.sdk.testing.Cells;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Flink's SQL over the table that Spark wrote. */
@Timeout(300)
class FlinkSqlIT {
  private static final String COLUMNS =
      """
      id INT NOT NULL, c_boolean BOOLEAN, c_tinyint TINYINT, c_smallint SMALLINT, c_bigint BIGINT, c_float FLOAT,
      c_double DOUBLE, c_decimal DECIMAL(9,2), c_wide DECIMAL(38,10), c_string STRING, c_char CHAR(4),
      c_varchar VARCHAR(8), c_binary BYTES, c_date DATE, c_timestamp TIMESTAMP_LTZ(6), c_ntz TIMESTAMP(6),
      c_array ARRAY<INT>, c_map MAP<STRING, BIGINT>, c_struct ROW<n INT, tags ARRAY<STRING>>, part STRING,
      widened BIGINT, renamed STRING, added INT""";

  private static final String ON_S3 = Minio.BUCKET + "/names";

  private static final String AFTER_NOON =
      "c_timestamp > CAST('2024-03-01 21:00:00' AS TIMESTAMP_LTZ(6))";
  private static final String SOME_TEXT = "c_string IN ('上海', 'Zoë', 'plain')";

  private static final List<String> PUSHED =
      List.of(
          "c_string IS NULL",
          "c_double IS NOT NULL AND NOT c_boolean",
          SOME_TEXT,
          "c_string = 'plain ' OR c_varchar = '港口'",
          "part <> '北'",
          "1.505 > c_decimal",
          "c_wide >= -0.0000000001",
          "c_bigint BETWEEN -1 AND 1000003 OR c_bigint IS NULL",
          "added NOT IN (7, 2001)",
          "widened > -990 AND widened < 25000000000000",
          "id IN (%s)"
              .formatted(IntStream.range(0, 100).mapToObj(i -> "" + 7 * i).collect(joining(", "))),
          "c_date < DATE '1582-10-15' OR c_date = DATE '9999-12-31'",
          "c_ntz = TIMESTAMP '2024-03-10 02:30:00.000000'",
          "c_ntz <= TIMESTAMP '1969-12-31 23:59:59.999999'",
          AFTER_NOON,
          "c_timestamp < CAST('1970-01-01 09:00:00' AS TIMESTAMP_LTZ(6))");

  private static final List<String> LEFT_TO_FLINK =
      List.of("c_double > 9", "c_float <> 0", "c_string > '\uFF5E'", "c_char = 'ab  '");

  /** Flink casts one side or the other, so the scan may or may not be offered them. */
  private static final List<String> MIXED =
      List.of(
          "c_tinyint IN (1, 127, 383)",
          "id > 1.5 AND id < 9.5",
          "c_timestamp = TIMESTAMP '2024-03-01 21:00:00'",
          "c_ntz > TIMESTAMP '1969-12-31 23:59:59.9999985'",
          "id < 9 OR c_double = 0.1");

  private final TableEnvironment flink =
      LocalFlink.session(
          Map.of("execution.runtime-mode", "batch", "table.local-time-zone", "Asia/Tokyo"));

  @BeforeEach
  void declareSharedTable() {
    declare(flink, "t", COLUMNS, SharedTable.folder());
  }

  private List<List<?>> rows(String sql) throws Exception {
    List<List<?>> rows = new ArrayList<>();
    try (CloseableIterator<Row> result = flink.executeSql(sql).collect()) {
      result.forEachRemaining(row -> rows.add((List<?>) cell(row)));
    }
    rows.sort(Comparator.comparing(row -> ((Number) row.get(0)).longValue()));
    return rows;
  }

  private static Object cell(Object value) {
    if (value instanceof Row row) {
      return IntStream.range(0, row.getArity()).mapToObj(i -> cell(row.getField(i))).toList();
    }
    return value instanceof Object[] array
        ? Arrays.asList(array)
        : value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
  }

  private String plan(String sql) {
    String all = flink.explainSql(sql);
    return all.substring(all.indexOf("== Optimized Execution Plan =="));
  }

  @Test
  void readsEveryType() throws Exception {
    assertThat(rows("SELECT * FROM t")).isEqualTo(SharedTable.rows());
  }

  @Test
  void readsAnOlderVersionWithItsOwnColumns() throws Exception {
    declare(flink, "early", "DROPPED STRING, widened INT", SharedTable.folder());
    assertThat(rows("SELECT widened, DROPPED FROM early /*+ OPTIONS('version'='1') */"))
        .isEqualTo(
            IntStream.range(0, SharedTable.FIRST_ROWS)
                .mapToObj(id -> List.of(id - 1000, "gone"))
                .toList());
  }

  @Test
  void daysBeforeTheCalendarChangedArePartitions(@TempDir Path folder) throws Exception {
    TableSpec spec = TableSpec.of(Column.of("id", ColumnType.INT), Column.of("d", ColumnType.DATE));
    CarbyneTable table = Carbyne.create().createTable(folder.toString(), spec.partitionedBy("d"));
    declare(flink, "days", "id INT, d DATE", folder);

    flink.executeSql("INSERT INTO days SELECT id, c_date FROM t WHERE id < 2").await();

    List<LocalDate> days = List.of(LocalDate.of(1, 1, 1), LocalDate.of(1582, 10, 10));
    for (int id = 0; id < days.size(); id++) {
      LocalDate day = days.get(id);
      assertThat(rows("SELECT * FROM days WHERE d < DATE '1582-10-15' AND id = " + id))
          .containsExactly(List.of(id, day));
      assertThat(Cells.ids(table.scan().where(Where.equal("d", day)))).containsExactly(id);
    }
  }

  @Test
  void theScanTakesColumnsAndLimits() throws Exception {
    String limited = "SELECT id, added FROM t WHERE part = 'east' LIMIT 5";
    assertThat(plan(limited)).contains("project=[id, added]", "limit=[5]", "filter=[=(part");
    assertThat(rows(limited))
        .hasSize(5)
        .allMatch(row -> idsWhere("part", String.class, "east"::equals).contains((int) row.get(0)));
    assertThat(rows("SELECT count(*) FROM t"))
        .containsExactly(List.of((long) SharedTable.rows().size()));
  }

  @Test
  void aFilterKeepsTheRowsForWhichFlinkItselfFindsItTrue() throws Exception {
    List<String> conditions =
        Stream.of(PUSHED, LEFT_TO_FLINK, MIXED).flatMap(List::stream).toList();
    List<List<?>> verdicts = rows("SELECT id, %s FROM t".formatted(String.join(", ", conditions)));
    List<List<?>> kept =
        rows(
            IntStream.range(0, conditions.size())
                .mapToObj(i -> "SELECT id, %s FROM t WHERE %s".formatted(i, conditions.get(i)))
                .collect(joining(" UNION ALL ")));

    Map<String, List<Integer>> known =
        Map.of(
            "c_string IS NULL",
            SharedTable.idsWhereNull("c_string"),
            SOME_TEXT,
            idsWhere("c_string", String.class, Set.of("上海", "Zoë", "plain")::contains),
            AFTER_NOON,
            idsWhere("c_timestamp", Instant.class, Instant.parse("2024-03-01T12:00:00Z")::isBefore),
            // As in Java, and not in Spark, NaN is above nothing.
            "c_double > 9",
            idsWhere("c_double", Double.class, cell -> cell > 9));
    SoftAssertions softly = new SoftAssertions();
    for (String condition : conditions) {
      int number = conditions.indexOf(condition);
      List<Integer> found = idsWith(kept, 1, number);
      softly
          .assertThat(found)
          .as(condition)
          .isNotEmpty()
          .isEqualTo(idsWith(verdicts, number + 1, true))
          .isEqualTo(known.getOrDefault(condition, found));
    }
    for (String condition : PUSHED) {
      softly.assertThat(plan("SELECT id FROM t WHERE " + condition)).doesNotContain("where=");
    }
    softly
        .assertThat(plan("SELECT id FROM t WHERE " + String.join(" AND ", LEFT_TO_FLINK)))
        .contains("filter=[]");
    softly.assertAll();
  }

  private static List<Integer> idsWith(List<List<?>> rows, int column, Object value) {
    return rows.stream()
        .filter(row -> value.equals(row.get(column)))
        .map(row -> (Integer) row.get(0))
        .toList();
  }

  /** Spark reads this table in the tests of carbyne-interop. */
  @Test
  void writesEveryTypeInABatchJobAndInAStream() throws Exception {
    Path written = Path.of("target", "written").toAbsolutePath();
    LocalStorage.at(written).delete("");
    Path copy = SharedTable.copyInto(written);
    CarbyneTable table = Carbyne.create().openTable(copy.toString());
    table.delete(Where.less("id", 1000));
    String reordered = "added INT, " + COLUMNS.replace(", added INT", "");
    String insert = "INSERT INTO u (%s) ".formatted(String.join(", ", SharedTable.COLUMNS));

    declare(flink, "u", reordered, copy);
    flink.executeSql(insert + "SELECT * FROM t WHERE id < 500").await();

    TableEnvironment stream =
        LocalFlink.session(Map.of("execution.checkpointing.interval", "300 ms"));
    declare(stream, "t", COLUMNS, SharedTable.folder());
    declare(stream, "u", reordered, copy);
    stream.executeSql(
        "CREATE TABLE endless (%s) WITH ('connector'='datagen', 'rows-per-second'='10')"
            .formatted(COLUMNS));
    JobClient job =
        stream
            .executeSql(
                insert
                    + "SELECT * FROM t WHERE id >= 500 AND id < 1000"
                    + " UNION ALL SELECT * FROM endless WHERE CHAR_LENGTH(part) < 0")
            .getJobClient()
            .orElseThrow();
    LocalFlink.waitUntil(() -> table.scan().count() >= SharedTable.rows().size());
    job.cancel().join();
    LocalFlink.CLUSTER.requestJobResult(job.getJobID()).join();

    assertThat(Cells.of(table.scan())).isEqualTo(SharedTable.rows());
    assertThat(LocalFlink.open(copy).snapshot().liveSegments())
        .filteredOn(Segment::isStreamed)
        .anyMatch(segment -> segment.live().rows() >= 450);
  }

  @Test
  void theExampleRuns(@TempDir Path data) throws Exception {
    SharedTable.copyInto(data);
    CarbyneTable names = LocalFlink.createPairs(data.resolve("names"));
    TableEnvironment plain = LocalFlink.session(Map.of());
    for (String statement : new DocProgram("flink.md", data).code("sql").split(";\n", 0)) {
      plain.executeSql(statement).await();
    }
    assertThat(Cells.ids(names.scan())).isEqualTo(idsWhere("part", String.class, "east"::equals));
  }

  @Test
  @EnabledIfSystemProperty(named = "minio", matches = ".+", disabledReason = Minio.SKIPPED)
  void eachJobOnS3UsesItsOwnEndpointAndKeys(@TempDir Path folder) throws Exception {
    String program = System.getProperty("minio");
    try (Minio east = new Minio(program, folder.resolve("east"));
        Minio west = new Minio(program, folder.resolve("west"))) {
      for (Minio server : List.of(east, west)) {
        Carbyne.create(server.settings()).createTable(ON_S3, LocalFlink.PAIRS_SPEC);
      }
      declareOnS3("east", east.settings());
      declareOnS3("west", west.settings());
      Map<String, String> mistyped = new HashMap<>(east.settings());
      mistyped.put("fs.s3a.secret.key", "mistyped");
      declareOnS3("locked", mistyped);

      flink.executeSql("INSERT INTO east SELECT id, part FROM t WHERE id < 2").await();
      flink.executeSql("INSERT INTO west SELECT id + 2, 'west' FROM east WHERE id = 0").await();

      assertThat(rows("SELECT * FROM east UNION ALL SELECT * FROM west"))
          .containsExactly(List.of(0, "east"), List.of(1, "east"), List.of(2, "west"));
      assertRefused("SELECT * FROM locked", "403");
    }
  }

  private void declareOnS3(String name, Map<String, String> hadoop) {
    String options =
        hadoop.entrySet().stream()
            .map(setting -> ", 'hadoop.%s'='%s'".formatted(setting.getKey(), setting.getValue()))
            .collect(joining());
    flink.executeSql(
        "CREATE TABLE %s (%s) WITH ('connector'='carbyne', 'path'='%s'%s)"
            .formatted(name, PAIRS, ON_S3, options));
  }

  @Test
  void aMistakeIsRefusedWithItsRemedy(@TempDir Path empty) {
    declare(flink, "a", "c_timestamp TIMESTAMP(3)", SharedTable.folder());
    declare(flink, "b", "added INT NOT NULL", SharedTable.folder());
    declare(flink, "c", "id INT", SharedTable.folder());
    declare(flink, "d", "id INT", empty);
    assertRefused("SELECT * FROM a", "`c_timestamp` TIMESTAMP_LTZ(6)");
    assertRefused("SELECT * FROM b", "as `added` INT.");
    assertRefused("INSERT INTO c VALUES (1)", "Add `c_boolean` BOOLEAN");
    assertRefused("SELECT * FROM d", empty.toString());
    assertRefused(
        "INSERT INTO t /*+ OPTIONS('version'='1') */ SELECT * FROM t", "Leave out 'version'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'versionAsOf'='1'                             | Unsupported options
          'scan.parallelism'='3'                        | Unsupported options
          'scan.watermark.emit.strategy'='on-event'     | emits no watermarks
          'scan.watermark.idle-timeout'='1 s'           | emits no watermarks
          'hadoop.io.file.buffer.size'='4096'           | is a local folder
          'hadoop'='a:b', 'hadoop.c'='d'                | one form
          """)
  void anOptionThatWouldDoNothingIsRefused(String options, String reason) {
    assertRefused("SELECT id FROM t /*+ OPTIONS(%s) */".formatted(options), reason);
  }

  @Test
  void aWriteThatTheSinkWouldNotHonourIsRefused(@TempDir Path folder) {
    LocalFlink.createPairs(folder);
    declare(flink, "keyed", PAIRS + ", PRIMARY KEY (id) NOT ENFORCED", folder);
    assertRefused("INSERT INTO keyed VALUES (1, 'a')", "Remove the PRIMARY KEY");
    assertRefused("INSERT INTO t (id) VALUES (1)", "column added, which has a default");
    assertThat(plan("INSERT INTO t (id, added) VALUES (1, 2)")).contains("Sink");
    assertRefused("INSERT OVERWRITE t SELECT * FROM t", "SupportsOverwrite");
    assertRefused("DELETE FROM t WHERE id = 1", "SupportsRowLevelDelete");
  }

  private void assertRefused(String sql, String remedy) {
    assertThatThrownBy(() -> flink.explainSql(sql)).hasStackTraceContaining(remedy);
  }
}
