package io.carbyne.trino;

import static io.carbyne.trino.TestTrino.lines;
import static io.carbyne.trino.TestTrino.plan;
import static io.carbyne.trino.TestTrino.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.testing.OldDays;
import io.carbyne.core.testing.SharedTable;
import io.carbyne.core.testing.TestTables;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.trino.testing.DistributedQueryRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The oracle of whatever is pushed down is Trino's own answer over all the rows. */
class PushDownTest {
  private static final List<String> TAKEN =
      List.of(
          "c_double > 9",
          "c_double <= 0",
          "c_double = 0",
          "c_double = -0e0",
          "c_double >= infinity()",
          "c_double IN (0.1, nan())",
          "c_double > 1 OR c_double IS NULL",
          "c_float > 0",
          "c_float < -1 OR c_float = REAL '0.1'",
          "c_boolean",
          "NOT c_boolean",
          "c_tinyint < 0",
          "c_bigint > 0",
          "c_bigint NOT IN (0, -1)",
          "c_bigint = 4000012",
          "c_decimal = 1.5",
          "c_wide < 0",
          "c_wide IN (0.0000000002, -0.0000000001)",
          "c_string > U&'\\FF5E'",
          "c_string = 'plain'",
          "c_string <> '上海'",
          "c_string = ''",
          "c_string IS NULL",
          "c_string LIKE '%ë'",
          "c_string NOT LIKE '%e%1%'",
          "c_string LIKE 'key-1%'",
          "c_varchar >= '港'",
          "c_binary > X'61'",
          "c_date < DATE '1582-10-11'",
          "c_timestamp > TIMESTAMP '2024-03-01 12:00:00 UTC'",
          "c_timestamp = TIMESTAMP '1970-01-01 08:59:59.999999 Asia/Tokyo'",
          "c_ntz = TIMESTAMP '2024-03-10 02:30:00'",
          "c_ntz < TIMESTAMP '1970-01-01 00:00:00'",
          "c_array IS NULL",
          "c_map IS NOT NULL",
          "c_char IS NULL",
          "c_struct.n > 100",
          "c_struct.n IS NULL",
          "part = 'a b%3A/'",
          "widened = -8",
          "widened > 5000000000",
          "added = 7",
          "renamed = 'note odd 5'",
          "id = 5 OR c_string = 'Zoë'",
          "NOT (id > 50 AND c_bigint IN (0, -1))",
          "id < 9 OR added IS NULL");

  private static final List<String> LEFT_TO_TRINO =
      List.of(
          "c_double <> 0",
          "NOT c_double > 9",
          "c_double = nan()",
          "c_double IS NOT DISTINCT FROM nan()",
          "c_double < 0 OR c_double >= 0",
          "c_float NOT IN (0, 1)",
          "c_double > 9 OR id = 1",
          "c_char = 'ab'",
          "c_char > 'ab'",
          "c_string LIKE '_'",
          "c_string LIKE '%!%' ESCAPE '!'",
          "c_bigint NOT IN (0, NULL)",
          "c_array = ARRAY[2]",
          "id = 1 OR c_bigint IN (0, NULL)",
          "c_timestamp > TIMESTAMP '2024-03-01 12:00:00.0000005 UTC'");

  private final DistributedQueryRunner trino = TestTrino.get();

  @Test
  void aFilterKeepsTheRowsForWhichTrinoFindsItTrue() {
    List<String> conditions = Stream.concat(TAKEN.stream(), LEFT_TO_TRINO.stream()).toList();
    List<List<Object>> verdicts =
        rows("SELECT " + String.join(", ", conditions) + ", id FROM everything ORDER BY id");
    Map<Object, List<Object>> found =
        rows(union(conditions) + " ORDER BY 2").stream()
            .collect(
                Collectors.groupingBy(
                    List::getFirst, Collectors.mapping(List::getLast, Collectors.toList())));
    for (int i = 0; i < conditions.size(); i++) {
      int column = i;
      List<Object> passing =
          verdicts.stream()
              .filter(row -> Boolean.TRUE.equals(row.get(column)))
              .map(List::getLast)
              .toList();
      assertThat(found.getOrDefault(i, List.of())).as(conditions.get(i)).isEqualTo(passing);
      assertThat(i >= TAKEN.size() || !passing.isEmpty()).as(conditions.get(i)).isTrue();
    }
  }

  @Test
  void theScanAloneDecidesTheConditionsThatItTakes() {
    List<String> plan = plan(union(TAKEN)).lines().toList();
    assertThat(plan).noneMatch(line -> line.contains("filterPredicate"));
    assertThat(plan)
        .filteredOn(line -> line.contains("filters [") && !line.contains("filters []"))
        .hasSameSizeAs(TAKEN);
  }

  /** One query with a scan for each condition, which gives its number and the ids that pass. */
  private static String union(List<String> conditions) {
    return IntStream.range(0, conditions.size())
        .mapToObj(i -> "SELECT " + i + ", id FROM everything WHERE " + conditions.get(i))
        .collect(Collectors.joining(" UNION ALL "));
  }

  @Test
  void onlyTheFieldsThatAQueryNamesAreRead() {
    String query = "SELECT id, c_struct.tags, c_struct.n % 7 FROM everything ORDER BY id";
    assertThat(plan(query))
        .contains(":= c_struct.tags", ":= c_struct.n")
        .doesNotContain("c_string");
    assertSameWithoutPushDown(query);
    assertSameWithoutPushDown(
        "SELECT c_struct, c_struct.n, transform(c_array, x -> x + c_struct.n) FROM everything ORDER BY id");
  }

  @Test
  void aLimitCutsTheScanAndLosesNoRow() {
    assertThat(rowsFromScans("SELECT l_comment FROM tpch.lineitem LIMIT 7")).isEqualTo(7);
    assertThat(lines("SELECT count(*) FROM (SELECT id FROM everything WHERE id < 20 LIMIT 17)"))
        .containsExactly("17");
    assertThat(plan("SELECT id FROM everything ORDER BY id DESC LIMIT 5")).contains("top 5");
    for (String order :
        List.of("id DESC", "c_string DESC NULLS FIRST, id", "c_double NULLS FIRST, id")) {
      assertSameWithoutPushDown("SELECT id FROM everything ORDER BY " + order + " LIMIT 400");
    }
    assertSameWithoutPushDown(
        "SELECT id FROM (SELECT id FROM everything ORDER BY id LIMIT 9) WHERE id > 4 ORDER BY id");
  }

  @Test
  void theKeysOfAJoinFilterInsideTheScan() {
    String join =
        "SELECT count(*) FROM tpch.lineitem JOIN tpch.orders ON l_orderkey = o_orderkey WHERE ";
    // Splits wait for a few keys, and carry them. Many reach the workers in their own time.
    assertSameWithoutPushDown(join + "o_orderpriority = '1-URGENT'");
    for (String orders : List.of("o_custkey = 7", "o_comment = 'none'")) {
      long joined = (Long) trino.execute(join + orders).getOnlyValue();
      long keys =
          (Long) trino.execute("SELECT count(*) FROM tpch.orders WHERE " + orders).getOnlyValue();
      assertThat(rowsFromScans(join + orders)).as(orders).isEqualTo(joined + keys);
    }
    for (String key : List.of("c_double", "c_char", "widened")) {
      assertSameWithoutPushDown(
          "SELECT count(*), sum(a.id) FROM everything a JOIN everything b USING (%s) WHERE b.id < 9"
              .formatted(key));
    }
  }

  @Test
  void theKeysOfAJoinAreSoughtInAnIndex() {
    String join =
        "SELECT id FROM %s JOIN tpch.nation ON c_string = 'key-' || CAST(n_nationkey AS varchar) WHERE n_name = 'GERMANY'";
    String indexed = join.formatted("everything");
    String beforeTheIndex = join.formatted("everything FOR VERSION AS OF 1");
    assertThat(lines(indexed)).isEqualTo(lines(beforeTheIndex)).containsExactly("7");
    assertThat(TestTrino.statistics(trino, beforeTheIndex).getPhysicalInputPositions())
        .isGreaterThanOrEqualTo(SharedTable.FIRST_ROWS);
    assertThat(TestTrino.statistics(trino, indexed).getPhysicalInputPositions())
        .isLessThan(SharedTable.FIRST_ROWS / 2);
  }

  @Test
  void theKeysOfAJoinReachAnIntegerColumnThroughACast() {
    String join =
        "SELECT id FROM everything JOIN (SELECT IF(n_nationkey = 7, 7, 4294967304) AS k FROM tpch.nation WHERE n_nationkey IN (7, 8)) ON id = k";
    assertThat(lines(join)).containsExactly("7");
    assertThat(rowsFromScans(join)).isEqualTo(1 + 2);
  }

  @Test
  void aCollatedColumnIsFilteredByCodePoint(@TempDir Path folder) throws IOException {
    Field name =
        Field.of(1, "name", Type.STRING).withProperties(Map.of(Field.COLLATION, "UTF8_LCASE"));
    TpchTables.load(
        new Tables().at(LocalStorage.at(TestTrino.warehouse().resolve("collated"))),
        Schema.of(name),
        Files.writeString(folder.resolve("rows.csv"), "name\na\nA\nB\nb\n"));
    String query = "SELECT name FROM collated WHERE name < 'a'";
    assertThat(lines(query)).containsExactlyInAnyOrder("A", "B");
    assertThat(rowsFromScans(query)).isEqualTo(2);
  }

  @Test
  void oldDaysChooseTheirPartitionsAndABitmapItsFiles() {
    Path folder = SharedTable.copy(OldDays.folder(), TestTrino.warehouse().resolve(OldDays.NAME));
    String query = "SELECT * FROM old_days";
    assertThat(lines(query + " ORDER BY n")).isEqualTo(OldDays.ROWS);
    assertThat(lines(query + " WHERE day = DATE '0001-01-01' ORDER BY n"))
        .containsExactly("1|0001-01-01", "3|0001-01-01");
    TestTables.loseFirstSegment(folder);
    assertThat(lines(query + " WHERE day = DATE '1582-10-10'")).containsExactly("2|1582-10-10");
    assertThat(lines(query + " WHERE n = 2")).containsExactly("2|1582-10-10");
  }

  @Test
  void keysThatLeaveGapsAreNotTakenToFillTheirRange() {
    // 15,000 keys from 1 to 60,000.
    List<Object> key = rows("SHOW STATS FOR (SELECT l_orderkey FROM tpch.lineitem)").getFirst();
    assertThat((Double) key.get(2)).isBetween(12_000.0, 18_000.0);
  }

  @Test
  void statisticsDescribeTheRowsThatAScanGives() {
    assertThat(lines("SHOW STATS FOR (SELECT o_custkey, o_orderdate FROM tpch.orders)"))
        .containsExactly(
            "o_custkey|null|1499.0|0.0|null|1|1499",
            "o_orderdate|null|2406.0|0.0|null|1992-01-01|1998-08-02",
            "null|null|null|null|15000.0|null|null");
    List<List<Object>> filtered =
        rows("SHOW STATS FOR (SELECT o_orderpriority FROM tpch.orders WHERE o_orderstatus = 'F')");
    assertThat((Double) filtered.getFirst().get(2)).isBetween(5.0, 6.0);
    assertThat((Double) filtered.getLast().get(4)).isBetween(6500.0, 8000.0);
    assertThat(rows("SHOW STATS FOR everything")).hasSize(SharedTable.COLUMNS.size() + 1);
  }

  private void assertSameWithoutPushDown(String query) {
    assertThat(TrinoCells.of(trino.execute(query)))
        .as(query)
        .isNotEmpty()
        .isEqualTo(TrinoCells.of(trino.execute(TestTrino.withoutPushDown(), query)));
  }

  private long rowsFromScans(String query) {
    return TestTrino.statistics(trino, query).getProcessedInputPositions();
  }
}
