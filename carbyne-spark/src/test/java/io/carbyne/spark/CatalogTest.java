package io.carbyne.spark;

import static io.carbyne.spark.testing.TestSpark.rows;
import static io.carbyne.spark.testing.TestSpark.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.spark.testing.TestSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogTest {
  private final SparkSession spark = TestSpark.fresh();
  @TempDir Path folder;

  @Test
  void tablesAndDatabasesOutliveTheSession() {
    run(
        spark,
        "CREATE DATABASE Sales",
        "CREATE DATABASE vacant",
        "CREATE DATABASE away LOCATION '%s/away'".formatted(folder),
        "CREATE TABLE plain USING carbyne AS SELECT 1 AS n",
        "CREATE TABLE sales.Bills USING carbyne AS SELECT 2 AS n",
        "CREATE TABLE away.t USING carbyne AS SELECT 4 AS n",
        "CREATE TABLE outside USING carbyne LOCATION '%s/outside' AS SELECT 8 AS n"
            .formatted(folder));
    assertThat(TestSpark.warehouse().resolve("sales.db/bills/_log")).isDirectory();

    SparkSession later = TestSpark.restarted(builder -> builder);
    assertThat(rows(later, "SHOW DATABASES")).containsExactly("away", "default", "sales", "vacant");
    assertThat(
            rows(
                later,
                "SELECT a.n + b.n + c.n + d.n FROM plain a, SALES.bills b, away.t c, outside d"))
        .containsExactly("15");
    assertThatThrownBy(() -> later.sql("DROP DATABASE sales")).hasMessageContaining("CASCADE");
    run(
        later,
        "DROP DATABASE away CASCADE",
        "ALTER TABLE plain RENAME TO sales.moved",
        "DROP TABLE outside");
    assertThat(folder.resolve("away/t")).doesNotExist();
    assertThat(folder.resolve("outside/_log")).isDirectory();

    assertThat(rows(spark, "SHOW TABLES")).isEmpty();
    assertThat(rows(spark, "SELECT n FROM sales.moved")).containsExactly("1");
  }

  @Test
  void anExternalTableTakesWhatIsAtItsPlace() {
    String place = " STORED AS carbondata LOCATION '" + folder + "'";
    run(
        spark,
        "CREATE EXTERNAL TABLE a (n int)" + place,
        "INSERT INTO a VALUES (1)",
        "DROP TABLE a");
    assertThatThrownBy(() -> spark.sql("CREATE EXTERNAL TABLE b (n string)" + place))
        .hasMessageContaining("n INT");
    assertThatThrownBy(() -> spark.sql("CREATE TABLE b" + place + " AS SELECT 2 AS n"))
        .hasMessageContaining("already");
    run(spark, "CREATE EXTERNAL TABLE b" + place, "ALTER TABLE b RENAME TO c");
    assertThat(rows(spark, "SELECT n FROM c")).containsExactly("1");
    assertThat(rows(spark, "DESCRIBE FORMATTED c"))
        .anyMatch(row -> row.startsWith("Type|EXTERNAL"));
  }

  @Test
  void anExternalTableInsideTheWarehouseStaysExternal() {
    Path place = TestSpark.warehouse().resolve("inside");
    run(spark, "CREATE TABLE ex USING carbyne LOCATION '" + place + "' AS SELECT 1 AS n");
    assertThat(rows(spark, "SHOW TABLES")).containsExactly("default|ex|false");
    run(spark, "DROP TABLE ex", "DROP TABLE IF EXISTS inside");
    assertThat(rows(spark.read().format("carbyne").load(place.toString()))).containsExactly("1");
  }

  @Test
  void droppingADatabaseSparesWhatItDoesNotOwn() throws IOException {
    run(
        spark,
        "CREATE DATABASE d LOCATION '%s/d'".formatted(folder),
        "CREATE TABLE d.t USING carbyne AS SELECT 1 AS n",
        "ALTER TABLE d.t RENAME TO default.moved",
        "CREATE TABLE guest USING carbyne LOCATION '%s/d/room' AS SELECT 2 AS n".formatted(folder));
    assertThatThrownBy(() -> spark.sql("DROP DATABASE d CASCADE"))
        .hasMessageContaining("delete room");
    assertThat(rows(TestSpark.restarted(builder -> builder), "DESCRIBE DATABASE d"))
        .contains("Location|file:" + folder + "/d");
    Files.move(folder.resolve("d/room"), folder.resolve("room"));
    Files.writeString(folder.resolve("d/notes.txt"), "mine");
    assertThatThrownBy(() -> spark.sql("DROP DATABASE d")).hasMessageContaining("delete notes.txt");
    spark.sql("DROP DATABASE d CASCADE");
    assertThat(rows(spark, "SELECT n FROM moved")).containsExactly("1");
  }

  @Test
  void oneNameIsOneTableWhateverItsFormat() {
    run(
        spark,
        "CREATE TABLE ours USING carbyne AS SELECT 1 AS n",
        "CREATE TABLE theirs USING parquet AS SELECT 2 AS n");
    assertThatThrownBy(() -> spark.sql("CREATE TABLE ours (n int) USING parquet"))
        .hasMessageContaining("already exists");
    assertThatThrownBy(() -> spark.sql("CREATE TABLE theirs (n int) USING carbyne"))
        .hasMessageContaining("already exists");
    assertThatThrownBy(() -> spark.sql("ALTER TABLE ours RENAME TO theirs"))
        .hasMessageContaining("already exists");
    assertThatThrownBy(
            () -> spark.sql("CREATE OR REPLACE TABLE theirs USING carbyne AS SELECT * FROM theirs"))
        .hasMessageContaining("another format");
    assertThat(rows(spark, "SELECT ours.n, theirs.n FROM ours, theirs")).containsExactly("1|2");
  }

  @Test
  void theCatalogThatJdbcAsksCanHaveTheColumns() throws IOException {
    run(
        spark,
        "CREATE TABLE old (id int, code char(2)) USING carbyne",
        "CREATE TABLE damaged (n int) USING carbyne");
    Files.writeString(TestSpark.files(TestSpark.warehouse().resolve("damaged/_log")).get(0), "x");

    SparkSession server =
        TestSpark.restarted(
            builder -> builder.config("spark.sql.catalog.spark_catalog.list-columns", true));
    run(server, "USE default");
    assertThat(listedColumns(server, "old")).isEqualTo("id INT,code CHAR(2)");

    run(server, "CREATE TABLE new (n int) USING carbyne", "ALTER TABLE old DROP COLUMN code");
    assertThat(listedColumns(server, "new")).isEqualTo("n INT");
    assertThat(listedColumns(server, "old")).isEqualTo("id INT");
  }

  private static String listedColumns(SparkSession session, String table) {
    return session.sharedState().externalCatalog().getTable("default", table).schema().toDDL();
  }

  @Test
  void aTableOfAnotherFormatCanBeTheModel() {
    run(
        spark,
        "CREATE TABLE theirs (code char(2), day date) USING parquet PARTITIONED BY (day)",
        "CREATE TABLE ours LIKE theirs USING carbyne");

    assertThat(rows(spark, "SHOW CREATE TABLE ours").get(0))
        .contains("code CHAR(2)", "USING carbyne", "PARTITIONED BY (day)");
  }

  @Test
  void aDamagedTableCanBeDropped() throws IOException {
    spark.sql("CREATE TABLE t (n int) USING carbyne");
    Path entry = TestSpark.files(TestSpark.warehouse().resolve("t/_log")).get(0);
    Files.writeString(entry, "not a log entry");
    assertThatThrownBy(() -> spark.sql("SELECT * FROM t")).hasMessageContaining(entry.toString());
    spark.sql("DROP TABLE t");
    assertThat(TestSpark.warehouse().resolve("t")).doesNotExist();
    assertThat(rows(spark, "SHOW DROPPED TABLES")).hasSize(1);
    assertThatThrownBy(() -> spark.sql("UNDROP TABLE t")).hasMessageContaining("log file");
    spark.sql("DROP TABLE t PURGE");
    assertThat(rows(spark, "SHOW DROPPED TABLES")).isEmpty();
  }

  @Test
  void aNamedCatalogWorksBesideIceberg() {
    SparkSession both =
        TestSpark.restarted(
            builder ->
                builder
                    .withExtensions(new IcebergSparkSessionExtensions())
                    .config(
                        "spark.sql.catalog.spark_catalog",
                        "org.apache.iceberg.spark.SparkSessionCatalog")
                    .config("spark.sql.catalog.spark_catalog.type", "hadoop")
                    .config("spark.sql.catalog.spark_catalog.warehouse", folder + "/ice")
                    .config("spark.sql.catalog.lake", CarbyneCatalog.class.getName())
                    .config("spark.sql.catalog.lake.warehouse", folder + "/lake"));
    run(
        both,
        "CREATE TABLE ice USING iceberg AS SELECT 'mei' AS name",
        "ALTER TABLE ice WRITE ORDERED BY name",
        "CREATE DATABASE lake.hr",
        "USE lake.hr",
        "CREATE TABLE people (name string, age int) STORED BY 'carbondata'",
        "LOAD DATA INPATH '%s' INTO TABLE people"
            .formatted(TestSpark.resource("acceptance/data/people")));
    assertThat(rows(both, "SELECT age FROM people JOIN spark_catalog.default.ice USING (name)"))
        .containsExactly("31");
    assertThat(rows(both, "SHOW SEGMENTS FOR TABLE lake.hr.people")).hasSize(1);
    assertThatThrownBy(() -> both.sql("CREATE TABLE spark_catalog.default.t (n int) USING carbyne"))
        .hasMessageContaining("io.carbyne.spark.CarbyneCatalog");
    assertThatThrownBy(() -> both.sql("CREATE TABLE `../out` (n int)"))
        .hasMessageContaining("cannot name a table");
    run(both, "DROP TABLE people", "UNDROP TABLE people", "DROP TABLE people");
    assertThat(rows(both, "SHOW DROPPED TABLES IN lake.hr")).hasSize(1);
    run(both, "USE lake.default", "DROP DATABASE lake.hr CASCADE");
    assertThat(folder.resolve("lake")).isEmptyDirectory();
  }

  @Test
  void aHiveMetastoreKeepsTheNames() {
    UnaryOperator<SparkSession.Builder> hive =
        builder ->
            builder
                .enableHiveSupport()
                .config("spark.sql.warehouse.dir", folder + "/warehouse")
                .config("hive.exec.scratchdir", folder + "/scratch")
                .config(
                    "javax.jdo.option.ConnectionURL", "jdbc:derby:memory:metastore;create=true");
    run(
        TestSpark.restarted(hive),
        "CREATE DATABASE sales",
        "CREATE TABLE sales.t STORED AS carbondata AS SELECT 1 AS n",
        "ALTER TABLE sales.t ADD COLUMNS (m int DEFAULT 2)",
        "DROP TABLE sales.t",
        "CREATE TABLE sales.t STORED AS carbondata AS SELECT 9 AS n",
        "DROP TABLE sales.t PURGE",
        "UNDROP TABLE sales.t",
        "ALTER TABLE sales.t RENAME TO sales.u",
        "CREATE TABLE sales.outside STORED AS carbondata LOCATION '%s/outside' AS SELECT 3 AS n"
            .formatted(folder),
        "CREATE TABLE sales.text (line string) STORED AS textfile",
        "LOAD DATA LOCAL INPATH '%s' INTO TABLE sales.text"
            .formatted(TestSpark.resource("acceptance/data/sale_us_ca.csv")));

    SparkSession later = TestSpark.restarted(hive);
    assertThat(later.sharedState().externalCatalog().unwrapped().getClass().getSimpleName())
        .isEqualTo("HiveExternalCatalog");
    assertThat(rows(later, "SELECT * FROM sales.u, sales.outside")).containsExactly("1|2|3");
    assertThat(later.table("sales.text").count()).isEqualTo(3);
    assertThat(folder.resolve("warehouse/sales.db/u/_log")).isDirectory();
    run(later, "DROP TABLE sales.outside", "UNDROP TABLE sales.outside", "DROP TABLE sales.u");
    assertThat(rows(later, "SELECT * FROM sales.outside")).containsExactly("3");
    run(later, "DROP DATABASE sales CASCADE");
    assertThat(folder.resolve("warehouse/sales.db")).doesNotExist();
    assertThat(folder.resolve("outside/_log")).isDirectory();
  }

  @Test
  void olderVersionsCanBeReadWhileTheNewestEntryIsDamaged() throws IOException {
    run(
        spark,
        "CREATE TABLE torn USING carbyne AS SELECT 1 AS n",
        "ALTER TABLE torn CREATE TAG first",
        "INSERT INTO torn VALUES (2)");
    Files.writeString(TestSpark.warehouse().resolve("torn/_log/0000000000000000002"), "x");

    assertThatThrownBy(() -> rows(spark, "SELECT n FROM torn"))
        .hasMessageContaining("carbyne repair");
    assertThat(rows(spark, "SELECT n FROM torn VERSION AS OF 1")).containsExactly("1");
    assertThat(rows(spark, "SELECT n FROM torn VERSION AS OF 'first'")).containsExactly("1");
  }
}
