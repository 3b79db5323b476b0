package io.carbyne.trino;

import static io.carbyne.trino.TestTrino.lines;
import static io.carbyne.trino.TestTrino.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.connect.Warehouse;
import io.carbyne.core.testing.DocPage;
import io.carbyne.core.testing.SharedTable;
import io.carbyne.core.txn.Table;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.tpch.Tpch;
import io.carbyne.tpch.TpchTable;
import io.trino.testing.DistributedQueryRunner;
import io.trino.testing.TransactionBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TablesTest {
  private static final Schema NUMBERS = Schema.of(Field.of(1, "N", Type.INT));

  private final DistributedQueryRunner trino = TestTrino.get();

  @Test
  void theSharedTableHasTheRowsThatSparkReads() {
    assertThat(TrinoCells.of(trino.execute("SELECT * FROM everything ORDER BY id")))
        .isEqualTo(SharedTable.rows());
  }

  @Test
  void everyTypeHasItsCounterpart() {
    assertThat(
            lines(
                "SELECT data_type FROM information_schema.columns WHERE table_name = 'everything' ORDER BY ordinal_position"))
        .containsExactly(
            "integer",
            "boolean",
            "tinyint",
            "smallint",
            "bigint",
            "real",
            "double",
            "decimal(9,2)",
            "decimal(38,10)",
            "varchar",
            "char(4)",
            "varchar(8)",
            "varbinary",
            "date",
            "timestamp(6) with time zone",
            "timestamp(6)",
            "array(integer)",
            "map(varchar, bigint)",
            "row(\"n\" integer, \"tags\" array(varchar))",
            "varchar",
            "bigint",
            "varchar",
            "integer");
    assertThat(
            lines(
                "SELECT count(*) FROM everything WHERE c_char = 'ab' AND length(c_char || CHAR 'x') = 5"))
        .containsExactly(
            Integer.toString(SharedTable.idsWhere("c_char", String.class, "ab  "::equals).size()));
  }

  @Test
  void schemasAndTablesAreThoseOfTheWarehouse() {
    assertThat(lines("SHOW SCHEMAS")).containsExactly("default", "information_schema", "tpch");
    assertThat(lines("SHOW TABLES FROM tpch"))
        .containsExactlyInAnyOrderElementsOf(Tpch.tables().stream().map(TpchTable::name).toList());
    assertThatThrownBy(() -> rows("TABLE missing"))
        .hasMessageContaining("'carbyne.default.missing' does not exist");
    assertThatThrownBy(() -> rows("TABLE \"../tpch.db/nation\""))
        .hasMessageContaining("does not exist");
    assertThatThrownBy(() -> rows("DELETE FROM everything"))
        .hasMessageContaining("does not support");
  }

  @Test
  void anOlderVersionHasItsOwnRowsAndColumns() {
    String query =
        "SELECT count(dropped), count(original), typeof(max(widened)) FROM everything FOR ";
    String first = "2000|2000|integer";
    Instant time = new Tables().at(LocalStorage.at(SharedTable.folder())).log().at(1).time();
    DateTimeFormatter format = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS");
    String utc = format.format(time.atZone(ZoneId.of("UTC")));
    String local =
        format.format(time.atZone(trino.getDefaultSession().getTimeZoneKey().getZoneId()));
    assertThat(lines(query + "VERSION AS OF 1")).containsExactly(first);
    for (String literal : List.of(utc + " UTC", utc + "000 UTC", local, local + "000000")) {
      assertThat(lines(query + "TIMESTAMP AS OF TIMESTAMP '" + literal + "'"))
          .containsExactly(first);
    }
    assertThatThrownBy(() -> rows(query + "VERSION AS OF 999"))
        .hasMessageContainingAll("no version 999", "Choose one from 0");
    assertThatThrownBy(() -> rows(query + "VERSION AS OF 'main'"))
        .hasMessageContaining("has no tag 'main'");
    assertThatThrownBy(() -> rows(query + "TIMESTAMP AS OF DATE '2001-01-01'"))
        .hasMessageContaining("did not exist at 2001");
  }

  @Test
  void aTransactionKeepsItsVersionAndTheNextSeesTheNewest(@TempDir Path folder) throws IOException {
    Table table = new Tables().at(LocalStorage.at(folder.resolve("elsewhere")));
    Path csv = Files.writeString(folder.resolve("rows.csv"), "n\n1\n2\n");
    TpchTables.load(table, NUMBERS, csv);
    new Warehouse(LocalStorage.at(TestTrino.warehouse()), LocalStorage::new)
        .add("default", "growing", new Warehouse.Entry(table.storage(), true));
    TransactionBuilder.transaction(
            trino.getTransactionManager(),
            trino.getPlannerContext().getMetadata(),
            trino.getAccessControl())
        .execute(
            trino.getDefaultSession(),
            session -> {
              assertThat(trino.execute(session, "SELECT sum(n) FROM growing").getOnlyValue())
                  .isEqualTo(3L);
              assertThatCode(() -> TpchTables.load(table, NUMBERS, csv)).doesNotThrowAnyException();
              assertThat(trino.execute(session, "SELECT sum(n) FROM growing").getOnlyValue())
                  .isEqualTo(3L);
            });
    assertThat(lines("SELECT sum(n) FROM growing")).containsExactly("6");
  }

  @Test
  void aLostFileIsAnErrorThatNamesIt(@TempDir Path folder) throws IOException {
    Table table = new Tables().at(LocalStorage.at(TestTrino.warehouse().resolve("damaged")));
    TpchTables.load(table, NUMBERS, Files.writeString(folder.resolve("rows.csv"), "n\n1\n2\n"));
    String file = table.liveFiles(table.snapshot().liveSegments().getFirst()).getFirst().path();
    table.storage().delete(file);
    assertThatThrownBy(() -> rows("TABLE damaged"))
        .hasMessageContainingAll(file, "restore the file");
  }

  @Test
  void aVersionIsSampledOnce(@TempDir Path folder) throws IOException {
    Table table = new Tables().at(LocalStorage.at(TestTrino.warehouse().resolve("sampled")));
    Path csv = folder.resolve("rows.csv");
    TpchTables.load(table, NUMBERS, Files.writeString(csv, "n\n" + "0\n1000000\n".repeat(500)));
    List<List<Object>> first = rows("SHOW STATS FOR sampled");
    assertThat((Double) first.getFirst().get(2)).isBetween(2.0, 3.0);
    table
        .storage()
        .delete(table.liveFiles(table.snapshot().liveSegments().getFirst()).getFirst().path());
    assertThat(rows("SHOW STATS FOR sampled")).isEqualTo(first);
  }

  @Test
  void aWarehouseCanBeOnTrinosOwnLocalFileSystem() {
    trino.createCatalog(
        "own",
        "carbyne",
        Map.of(
            "carbyne.warehouse",
            "local:///" + SharedTable.warehouse().getFileName(),
            "fs.local.enabled",
            "true",
            "local.location",
            SharedTable.warehouse().getParent().toString()));
    assertThat(TrinoCells.of(trino.execute("SELECT * FROM own.default.everything ORDER BY id")))
        .isEqualTo(SharedTable.rows());
  }

  @Test
  void aCatalogThatCannotWorkSaysWhy() {
    assertThatThrownBy(() -> trino.createCatalog("bare", "carbyne", Map.of()))
        .hasStackTraceContaining("carbyne.warehouse");
    assertThatThrownBy(
            () -> trino.createCatalog("azure", "carbyne", Map.of("fs.azure.enabled", "true")))
        .hasStackTraceContaining("Remove fs.azure.enabled");
    Map<String, String> mistyped = Map.of("carbyne.warehouse", "/lake", "carbyne.version", "3");
    assertThatThrownBy(() -> trino.createCatalog("mistyped", "carbyne", mistyped))
        .hasStackTraceContaining("'carbyne.version' was not used");
    trino.createCatalog("unreachable", "carbyne", Map.of("carbyne.warehouse", "s3://lake/tables"));
    assertThatThrownBy(() -> rows("SHOW SCHEMAS FROM unreachable"))
        .hasMessageContaining("fs.s3.enabled");
  }

  @Test
  void theExamplesOfTheDocsGiveWhatTheyShow() throws IOException {
    assertThat(DocPage.named("trino.md").examples())
        .isNotEmpty()
        .allSatisfy(
            example ->
                assertThat(lines(example.statements().getFirst())).isEqualTo(example.rows()));
  }
}
