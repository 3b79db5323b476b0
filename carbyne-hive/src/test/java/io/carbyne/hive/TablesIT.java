package io.carbyne.hive;

import static io.carbyne.hive.TestHive.IN_TASKS;
import static io.carbyne.hive.TestHive.STORED;
import static io.carbyne.hive.TestHive.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.meta.SchemaEditor;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.testing.DocPage;
import io.carbyne.core.testing.SharedTable;
import io.carbyne.core.testing.TestTables;
import io.carbyne.core.txn.Table;
import io.carbyne.format.storage.LocalStorage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TablesIT {
  @BeforeAll
  static void register() {
    TestHive.register("everything", SharedTable.folder());
  }

  private static String select(List<String> columns) {
    return columns.stream()
        .map(HiveText::expression)
        .collect(Collectors.joining(", ", "SELECT ", " FROM everything"));
  }

  private static void assertRows(List<String> found, List<String> columns) {
    assertThat(found.stream().sorted().toList())
        .containsExactlyElementsOf(
            SharedTable.rows().stream()
                .map(
                    row ->
                        columns.stream()
                            .map(
                                column ->
                                    HiveText.of(
                                        column, row.get(SharedTable.COLUMNS.indexOf(column))))
                            .collect(Collectors.joining("|")))
                .sorted()
                .toList());
  }

  @Test
  void rowByRowTheSharedTableHasTheRowsThatSparkReads() {
    assertRows(run(select(SharedTable.COLUMNS)), SharedTable.COLUMNS);
    assertRows(run(select(SharedTable.COLUMNS), IN_TASKS), SharedTable.COLUMNS);
  }

  @Test
  void inBatchesItHasThemToo() {
    List<String> columns =
        SharedTable.COLUMNS.stream().filter(column -> !column.equals("c_timestamp")).toList();
    assertThat(TestHive.isVectorized(select(columns), IN_TASKS)).isTrue();
    assertRows(run(select(columns), IN_TASKS), columns);
  }

  @Test
  void everyTypeHasItsCounterpart() {
    assertThat(run("DESCRIBE everything"))
        .map(line -> line.split("\\|", -1)[1].strip())
        .containsExactly(
            "int",
            "boolean",
            "tinyint",
            "smallint",
            "bigint",
            "float",
            "double",
            "decimal(9,2)",
            "decimal(38,10)",
            "string",
            "char(4)",
            "varchar(8)",
            "binary",
            "date",
            "timestamp with local time zone",
            "timestamp",
            "array<int>",
            "map<string,bigint>",
            "struct<n:int,tags:array<string>>",
            "string",
            "bigint",
            "string",
            "int");
  }

  @Test
  void anInstantIsShownInTheSessionsZone() {
    String query = "SELECT c_timestamp, c_ntz FROM everything WHERE id = 16";
    assertThat(run(query)).containsExactly("2024-03-01 21:00:00.0 Asia/Tokyo|2024-03-10 02:30:00");
    assertThat(run(query, "hive.local.time.zone=America/New_York"))
        .containsExactly("2024-03-01 07:00:00.0 America/New_York|2024-03-10 02:30:00");
  }

  /** Moves every later column to another place, and deletes the streamed rows. */
  private static void change(Path folder) {
    TestTables.open(folder)
        .commit(
            "ALTER",
            draft -> {
              SchemaEditor columns = new SchemaEditor(draft.base().definition());
              columns.drop(List.of("c_smallint"));
              draft.define(columns.definition());
              draft.base().liveSegments().stream()
                  .filter(Segment::isStreamed)
                  .forEach(segment -> draft.put(segment.markedForDelete()));
            });
  }

  @Test
  void eachQuerySeesTheNewestColumnsAndRowsWhateverStatisticsHiveKeeps(@TempDir Path warehouse) {
    Path folder = SharedTable.copyInto(warehouse);
    TestHive.register("changing", folder);
    run("ANALYZE TABLE changing COMPUTE STATISTICS FOR COLUMNS id");
    String counts = "SELECT count(*), max(id) FROM changing";
    assertThat(run(counts)).containsExactly("2790|3099");
    change(folder);
    assertThat(run(counts)).containsExactly("2700|2999");
    assertThat(run("SELECT c_bigint, renamed FROM changing WHERE id = 4", IN_TASKS))
        .containsExactly("4000012|note even 4");
    assertThatThrownBy(() -> run("SELECT c_smallint FROM changing"))
        .hasMessageContaining("Invalid table alias or column reference");
  }

  /** Hive calls it while compiling, to fold it into a constant. */
  @SuppressWarnings("deprecation")
  public static final class ChangeTable extends UDF {
    public int evaluate(String folder) {
      if (TestTables.open(Path.of(folder)).snapshot().liveSegments().size() == 3) {
        change(Path.of(folder));
      }
      return 0;
    }
  }

  @Test
  void aQueryKeepsItsVersionWhenTheTableChangesAsItIsCompiled(@TempDir Path warehouse) {
    Path folder = SharedTable.copyInto(warehouse);
    TestHive.register("racing", folder);
    run("CREATE TEMPORARY FUNCTION change_table AS '" + ChangeTable.class.getName() + "'");
    String query = "SELECT c_bigint, renamed FROM racing WHERE id = 3000";
    assertThat(run(query + " + change_table('" + folder + "')", IN_TASKS))
        .containsExactly("3000009000|note even 3000");
    assertThat(run(query)).isEmpty();
  }

  @Test
  void timeTravelIsRefusedRatherThanIgnored() {
    assertThatThrownBy(() -> run("SELECT id FROM everything FOR SYSTEM_VERSION AS OF 1"))
        .hasMessageContaining("Time travel is not allowed");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          (id string) $STORED $HERE                                  | Leave out the list of columns
          (id int) SKEWED BY (id) ON (1) $STORED $HERE               | Leave out CLUSTERED BY and SKEWED BY
          (id int) CLUSTERED BY (id) INTO 4 BUCKETS $STORED $HERE    | Bucket columns
          $STORED WITH SERDEPROPERTIES ('version'='1') $HERE         | 'version'
          $STORED $HERE TBLPROPERTIES ('versionAsOf'='1')            | 'versionAsOf'
          $STORED $HERE TBLPROPERTIES ('sort_columns'='id')          | 'sort_columns'
          $STORED $HERE TBLPROPERTIES ('carbyne.query.version'='1')  | 'carbyne.query.version'
          $STORED $HERE TBLPROPERTIES ('skip.header.line.count'='1') | 'skip.header.line.count'
          """)
  void aClauseThatCannotBeHonouredIsRefused(String clauses, String reason) {
    // Hive refuses buckets by itself, since it checks them before the table has its columns.
    String statement =
        "CREATE EXTERNAL TABLE refused "
            + clauses
                .replace("$STORED", STORED)
                .replace("$HERE", "LOCATION '" + SharedTable.folder() + "'");
    run("DROP TABLE IF EXISTS refused");
    assertThatThrownBy(() -> run(statement)).hasMessageContaining(reason);
  }

  @Test
  void aTableTakesNotesAndItsTrueColumns() {
    run("ALTER TABLE everything SET TBLPROPERTIES ('team'='sales')");
    assertThatThrownBy(() -> run("ALTER TABLE everything SET TBLPROPERTIES ('versionAsOf'='1')"))
        .hasMessageContaining("'versionAsOf'");
    run(String.join("\n", run("SHOW CREATE TABLE everything")).replace("`everything`", "shown"));
    assertThat(run("SELECT id FROM shown WHERE id = 7")).containsExactly("7");
  }

  @Test
  void everythingComesFromTheJarThatUsersGet() {
    assertThat(List.of(CarbyneStorageHandler.class, Table.class, LocalStorage.class))
        .allSatisfy(
            type ->
                assertThat(type.getProtectionDomain().getCodeSource().getLocation().getPath())
                    .matches(".*/carbyne-hive-[^/]*\\.jar"));
  }

  @Test
  void aFolderWithNoTableIsRefused(@TempDir Path empty) {
    assertThatThrownBy(() -> TestHive.register("nothing", empty))
        .hasMessageContaining("There is no Carbyne table at");
    assertThatThrownBy(() -> run("CREATE EXTERNAL TABLE nowhere" + STORED))
        .hasMessageContaining("Give the LOCATION");
  }

  @Test
  void theExamplesOfTheDocsGiveWhatTheyShow() throws IOException {
    assertThat(DocPage.named("hive.md").examples())
        .isNotEmpty()
        .allSatisfy(
            example -> {
              List<String> last = List.of();
              for (String statement : example.statements()) {
                last =
                    run(statement.replace("/data/warehouse", SharedTable.warehouse().toString()));
              }
              assertThat(last).isEqualTo(example.rows());
            });
  }
}
