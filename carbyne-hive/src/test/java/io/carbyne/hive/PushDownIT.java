package io.carbyne.hive;

import static io.carbyne.core.testing.SharedTable.idsWhere;
import static io.carbyne.core.testing.SharedTable.idsWhereNull;
import static io.carbyne.hive.TestHive.IN_TASKS;
import static io.carbyne.hive.TestHive.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.connect.Planner;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.core.testing.OldDays;
import io.carbyne.core.testing.SharedTable;
import io.carbyne.core.testing.TestTables;
import io.carbyne.format.type.Schema;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class PushDownIT {
  private static final List<String> TAKEN =
      List.of(
          "c_boolean AND id < 99",
          "NOT c_boolean",
          "c_tinyint < 0",
          "0 < c_bigint",
          "c_bigint NOT IN (0, -1)",
          "c_bigint = 4000012",
          "id BETWEEN 5 AND 20",
          "id NOT BETWEEN 5 AND 3000",
          "c_decimal = 1.5",
          "c_wide < 0",
          "c_string = '\uD83D\uDE00'",
          "c_string > '上海'",
          "c_string <> 'plain'",
          "c_string IN ('', 'Zoë')",
          "c_string IS NULL",
          "c_string LIKE '%ë'",
          "c_varchar = '港口'",
          "c_date < DATE '1582-10-11'",
          "c_timestamp > TIMESTAMPLOCALTZ '2024-03-01 12:00:00 UTC'",
          "c_ntz = TIMESTAMP '2024-03-10 02:30:00'",
          "c_double IS NULL",
          "c_array IS NULL",
          "c_struct.n > 100",
          "part = 'a b%3A/'",
          "widened = -8",
          "added <> 7",
          "id = 5 OR c_string = 'Zoë'",
          "NOT (id > 50 AND c_bigint IN (0, -1))");

  private static final List<String> LEFT_TO_HIVE =
      List.of(
          "c_double > 9",
          "c_double = 0",
          "NOT c_double > 9",
          "c_float <> 0",
          "c_string > '\uFF5E'",
          "c_string NOT LIKE '%e%'",
          "c_string LIKE '_'",
          "c_char = 'ab'",
          "c_decimal > 1.505",
          "c_bigint NOT IN (0, NULL)",
          "NOT (id > 50 AND c_double > 9)");

  private static final List<String> CONDITIONS =
      Stream.concat(TAKEN.stream(), LEFT_TO_HIVE.stream()).toList();

  /** For each row, its id and then Hive's verdict on each condition, with nothing pushed down. */
  private static List<String[]> verdicts;

  @BeforeAll
  static void judgeEveryRow() {
    TestHive.register("everything", SharedTable.folder());
    verdicts =
        run("SELECT id, " + String.join(", ", CONDITIONS) + " FROM everything").stream()
            .map(row -> row.split("\\|", -1))
            .toList();
  }

  private static List<Integer> idsJudgedTrue(String condition) {
    int column = 1 + CONDITIONS.indexOf(condition);
    return verdicts.stream()
        .filter(row -> row[column].equals("true"))
        .map(row -> Integer.valueOf(row[0]))
        .sorted()
        .toList();
  }

  private static String query(String condition) {
    return "SELECT id FROM everything WHERE " + condition;
  }

  private static List<Integer> ids(String condition) {
    return run(query(condition)).stream().map(Integer::valueOf).sorted().toList();
  }

  @ParameterizedTest
  @FieldSource("CONDITIONS")
  void aFilterKeepsTheRowsForWhichHiveFindsItTrue(String condition) {
    assertThat(ids(condition)).isEqualTo(idsJudgedTrue(condition));
  }

  @ParameterizedTest
  @FieldSource("TAKEN")
  void theScanItselfDecidesTheConditionsThatItTakes(String condition) throws Exception {
    TableHandle table = TestTables.handle(TestTables.open(SharedTable.folder()));
    ScanNode scan = table.scan(table.snapshot()).withoutCollations().select(Schema.of());
    Expr pushed = new Predicates(scan).loosely(TestHive.predicateOf(query(condition)));
    AtomicInteger rows = new AtomicInteger();
    new Planner(Tasks.IN_THREAD)
        .read(scan.where(List.of(pushed)))
        .forEach(batch -> rows.addAndGet(batch.rowCount()));
    assertThat(idsJudgedTrue(condition)).isNotEmpty().hasSize(rows.get());
  }

  /** Conditions whose answers are worked out with no engine. */
  private static Map<String, List<Integer>> knownAnswers() {
    Map<String, List<Integer>> answers = new LinkedHashMap<>();
    answers.put("c_double = 0", idsWhere("c_double", Double.class, real -> real == 0));
    answers.put("c_string IS NULL", idsWhereNull("c_string"));
    answers.put("c_bigint <> 0", idsWhere("c_bigint", Long.class, number -> number != 0));
    answers.put(
        "c_string IN ('Zoë', '\uD83D\uDE00')",
        idsWhere("c_string", String.class, List.of("Zoë", "\uD83D\uDE00")::contains));
    answers.put(
        "c_string > '上海'",
        idsWhere("c_string", String.class, List.of("\uFF5E", "\uD83D\uDE00")::contains));
    answers.put("c_char = 'é'", idsWhere("c_char", String.class, "é   "::equals));
    answers.put(
        "c_date = DATE '1582-10-10'",
        idsWhere("c_date", LocalDate.class, LocalDate.of(1582, 10, 10)::equals));
    answers.put(
        "c_ntz <= TIMESTAMP '1969-12-31 23:59:59.999999'",
        idsWhere("c_ntz", LocalDateTime.class, time -> time.getYear() < 1970));
    return answers;
  }

  @Test
  void inRowsNanIsTheGreatestNumber() {
    Map<String, List<Integer>> answers = knownAnswers();
    answers.put(
        "c_double > 9", idsWhere("c_double", Double.class, real -> real > 9 || real.isNaN()));
    Instant noon = Instant.parse("2024-03-01T12:00:00Z");
    answers.put(
        "c_timestamp > '2024-03-01 21:00:00'",
        idsWhere("c_timestamp", Instant.class, noon::isBefore));
    answers.forEach((condition, ids) -> assertThat(ids(condition)).as(condition).isEqualTo(ids));
  }

  @Test
  void inBatchesNanIsNeitherGreaterNorLess() {
    Map<String, List<Integer>> answers = knownAnswers();
    answers.put("c_double > 9", idsWhere("c_double", Double.class, real -> real > 9));
    List<String> conditions = new ArrayList<>(answers.keySet());
    // One job with a scan for each is far quicker than a job for each.
    String query =
        IntStream.range(0, conditions.size())
            .mapToObj(i -> "SELECT %s, id FROM everything WHERE %s".formatted(i, conditions.get(i)))
            .collect(Collectors.joining(" UNION ALL "));
    assertThat(TestHive.isVectorized(query, TestHive.SCANS_APART)).isTrue();
    List<String[]> rows =
        run(query, TestHive.SCANS_APART).stream().map(row -> row.split("\\|", -1)).toList();
    answers.forEach(
        (condition, ids) ->
            assertThat(
                    rows.stream()
                        .filter(row -> conditions.get(Integer.parseInt(row[0])).equals(condition))
                        .map(row -> Integer.valueOf(row[1]))
                        .sorted()
                        .toList())
                .as(condition)
                .isEqualTo(ids));
  }

  @Test
  void filesThatStatisticsOrIndexesRuleOutAreNeverOpened(@TempDir Path warehouse) {
    Path folder = SharedTable.copyInto(warehouse);
    TestTables.loseFirstSegment(folder);
    TestHive.register("damaged", folder);
    String query = "SELECT id FROM damaged WHERE ";
    assertThat(run(query + "id = 2207")).as("statistics").containsExactly("2207");
    assertThat(run(query + "c_string = 'key-2207'", IN_TASKS)).as("lookup").containsExactly("2207");
    assertThat(run(query + "c_bigint = 2209006627")).as("bloomfilter").containsExactly("2209");
    assertThatThrownBy(() -> run(query + "id = 7")).hasStackTraceContaining("restore the file");
  }

  @Test
  void oldDaysChooseTheirPartitionsAndABitmapItsFiles(@TempDir Path warehouse) {
    Path folder = SharedTable.copy(OldDays.folder(), warehouse.resolve(OldDays.NAME));
    TestHive.register(OldDays.NAME, folder);
    String query = "SELECT * FROM old_days";
    assertThat(run(query, IN_TASKS)).containsExactlyInAnyOrderElementsOf(OldDays.ROWS);
    assertThat(run(query + " WHERE `day` = DATE '0001-01-01'"))
        .containsExactly("1|0001-01-01", "3|0001-01-01");
    TestTables.loseFirstSegment(folder);
    assertThat(run(query + " WHERE `day` = DATE '1582-10-10'")).containsExactly("2|1582-10-10");
    assertThat(run(query + " WHERE n = 2")).containsExactly("2|1582-10-10");
  }

  @Test
  void theServerReadsByItselfOnlyWhenLittleIsLeft() {
    // More than the 100 streamed rows, which no index covers, and far less than the table.
    String little = "hive.fetch.task.conversion.threshold=20000";
    assertThat(run("EXPLAIN " + query("length(c_string) = 8"), little))
        .anyMatch(line -> line.contains("Map 1"));
    assertThat(run("EXPLAIN " + query("c_string = 'key-2207'"), little))
        .noneMatch(line -> line.contains("Map 1"));
  }
}
