package io.carbyne.spark;

import static io.carbyne.spark.testing.TestSpark.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.testing.TestSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Partitioned folders of Parquet files, on their way in and out. */
class ParquetFolderTest {
  private static final String CREATE = ", 'CREATE_TABLE'='true'";

  private final SparkSession spark = TestSpark.fresh();

  @TempDir Path folder;

  @Test
  void everyTypeAndPartitionValueComesInAndGoesOutUnchanged() {
    spark.sql(
        """
        CREATE TEMPORARY VIEW given AS SELECT v.* EXCEPT (n), code, day FROM (VALUES
          (0, true, -128Y, -32768S, -2147483648, -9223372036854775808L, float('NaN'), -0.0D, 1.25,
           -99999999999999999999999999999999.999999, '', X'00FF', DATE '0001-01-01',
           TIMESTAMP '1500-02-03 04:05:06.000007', TIMESTAMP_NTZ '9999-12-31 23:59:59.999999',
           array(array(1, NULL), array(), NULL), map('k', named_struct('x', 1), 'l', NULL),
           named_struct('a b', array('é'), 'c', named_struct('d', NULL::int))),
          (1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL,
           NULL, NULL, NULL)
        ) v(n, bo, ti, sm, i, bi, fl, `d.o`, de, wide, st, bin, da, ts, ntz, ar, ma, str), VALUES
          ('007', DATE '2024-03-01'), ('7', NULL), (NULL, DATE '0001-01-01'), ('NULL', NULL),
          (' a/b=c%41 +:*[x]$1\\\\ ', DATE '2024-03-01'), ('..', NULL) p(code, day)
        """);
    Dataset<Row> given = spark.table("given");
    given.write().partitionBy("code", "day").parquet(folder + "/in");

    load("in", "t", CREATE + ", 'SORT_COLUMNS'='ts'");
    spark.sql(
        "CREATE TABLE exported USING parquet PARTITIONED BY (code, day) LOCATION '%s/out' AS SELECT * FROM t"
            .formatted(folder));

    assertThat(spark.table("t").schema()).isEqualTo(given.schema().asNullable());
    assertThat(rows(spark, "SHOW PARTITIONS t")).hasSize(6).contains("code=007/day=2024-03-01");
    assertThat(rows(spark, "SHOW TBLPROPERTIES t")).contains("SORT_COLUMNS|ts");
    assertThat(rows(spark.table("t"))).hasSize(12).containsExactlyInAnyOrderElementsOf(rows(given));
    assertThat(rows(spark.read().schema(given.schema()).parquet(folder + "/out")))
        .containsExactlyInAnyOrderElementsOf(rows(given));
    assertThat(partitionsIn("out")).isEqualTo(partitionsIn("in"));
  }

  @Test
  void foldersAreReadAsOtherWritersSpellThem() throws IOException {
    write("in/_town=%E4%B8%8A%E6%B5%B7", "1 AS id");
    write("in/_town=a%20b%2Bc+d", "2 AS id");
    write("in/_town=", "3 AS id");
    write("in/_TOWN=100%/deeper", "4 AS id");
    write("in/_town=__HIVE_DEFAULT_PARTITION__", "5 AS id");
    write("in/_temporary/_town=x", "6 AS id");

    load("in", "t", CREATE);

    assertThat(rows(spark, "SELECT * FROM t ORDER BY id"))
        .containsExactly("1|上海", "2|a b+c+d", "3|(empty)", "4|100%", "5|NULL");
  }

  @Test
  void aFolderIsANumberOrADateOnlyIfThatKeepsItsSpelling() throws IOException {
    String none = "none=__HIVE_DEFAULT_PARTITION__";
    write("in/year=2024/month=01/big=1/day=2024-03-01/odd=2024-3-1/real=1.10/" + none, "1 AS id");
    write("in/year=-1/month=10/big=4294967296/day=2024-03-02/odd=2024-03-01/real=2", "2 AS id");

    load("in", "t", CREATE);

    assertThat(spark.table("t").schema().simpleString())
        .isEqualTo(
            "struct<id:int,year:int,month:string,big:bigint,day:date,odd:string,real:string,none:string>");
    assertThat(rows(spark, "SELECT * FROM t ORDER BY id"))
        .containsExactly(
            "1|2024|01|1|2024-03-01|2024-3-1|1.10|NULL",
            "2|-1|10|4294967296|2024-03-02|2024-03-01|2|NULL");
  }

  @Test
  void foldersAboveTheDataSetSayNothingOfItsRows() throws IOException {
    write("day=9/run=1/orders/p=1", "NULL::int AS day");

    load("day=9/run=1/orders", "t", CREATE);

    assertThat(rows(spark.table("t"))).containsExactly("NULL|1");
  }

  @Test
  void everyPartitionBelowThePathCountsEvenIfAllFilesShareIt() throws IOException {
    write("in/day=9/batch1", "1 AS id");

    load("in", "t", CREATE);
    load("in/*/batch1", "t", "");

    assertThat(rows(spark.table("t"))).containsExactly("1|9", "1|9");
  }

  @Test
  void aNullInTheFileStaysNullWhateverItsFolderCallsIt() throws IOException {
    write("in/s=NULL/n=null", "1 AS id, NULL::string AS s, NULL::int AS n");
    write("in/s=a/n=7", "2 AS id");

    load("in", "t", CREATE);
    write("in/s=a/n=seven", "3 AS id");

    assertThat(rows(spark, "SELECT id, s IS NULL, n FROM t ORDER BY id"))
        .containsExactly("1|true|NULL", "2|false|7");
    assertThatThrownBy(() -> load("in", "t", ""))
        .hasMessageContainingAll("n=seven", "Column n has 'seven'");
  }

  @Test
  void anUndoneCreationSparesWhatAnotherWriterCommitted() {
    TableInfo info =
        new TableInfo.Builder()
            .withColumns(new Column[] {Column.create("id", DataTypes.IntegerType)})
            .withProperties(Map.of("provider", "carbyne"))
            .build();
    StagedTable staged = TableName.resolve(spark, List.of("t")).stageCreate(info);
    spark.sql("CREATE TABLE t USING carbyne AS VALUES 1");

    staged.abortStagedChanges();

    assertThat(rows(spark.table("t"))).containsExactly("1");
  }

  @Test
  void aSavedTableKeepsTheCharColumnsOfItsQuery() {
    spark.sql("CREATE TABLE c (code char(4)) USING carbyne");

    spark.table("c").write().format("carbyne").option("tableName", "t").save();

    assertThat(TestSpark.table("t").snapshot().definition().column("code").type())
        .isEqualTo(TestSpark.table("c").snapshot().definition().column("code").type());
  }

  @Test
  void theTableHasTheColumnsOfEveryFile() throws IOException {
    write("in/p=1", "1 AS id, named_struct('a', 1) AS s");
    write("in/p=2", "2 AS ID, named_struct('a', 2, 'b', 3) AS s, 'x' AS extra");
    write("in/P=3", "3L AS p, 3 AS id");

    load("in", "t", CREATE);

    assertThat(rows(spark, "SELECT id, s, extra, p FROM t ORDER BY id"))
        .containsExactly("1|{1, null}|NULL|1", "2|{2, 3}|x|2", "3|NULL|NULL|3");
  }

  @Test
  void filesOfDifferentTypesLoadIntoATableThatNamesOne() throws IOException {
    write("in/p=1", "1 AS id");
    write("in/p=2", "4294967296 AS id");
    write("in/p=3", "3.0D AS id");
    write("odd/p=x", "3 AS id");
    spark.sql("CREATE TABLE t (id bigint, p int) USING carbyne PARTITIONED BY (p)");

    assertThatThrownBy(() -> load("in", "u", CREATE))
        .hasMessageContainingAll("id different types", "INT and BIGINT", "without CREATE_TABLE");
    assertThatThrownBy(() -> load("odd", "t", "")).hasMessageContaining("Column p has 'x'");
    load("in", "t", "");

    assertThat(rows(spark, "SELECT * FROM t ORDER BY id"))
        .containsExactly("1|1", "3|3", "4294967296|2");
  }

  @Test
  void aFailedLoadLeavesNoNewTableAndSparesAnOldOne() throws IOException {
    Path file = write("in/p=1", "1 AS id");
    write("odd", "parse_json('1') AS v");
    load("in", "old", CREATE);
    byte[] bytes = Files.readAllBytes(file);
    Arrays.fill(bytes, 4, 16, (byte) -1);
    Files.write(file, bytes);

    assertThatThrownBy(() -> load("in", "t", CREATE)).hasMessageContaining("rows.parquet");
    assertThatThrownBy(() -> load("in", "old", CREATE)).hasMessageContaining("already exists");
    assertThatThrownBy(() -> load("odd", "t", CREATE)).hasMessageContaining("VARIANT");
    Files.writeString(folder.resolve("odd/README"), "Sales by day");
    assertThatThrownBy(() -> load("odd", "t", CREATE))
        .hasMessageContainingAll("is not PARQUET", "README");
    assertThatThrownBy(() -> load("in", "t", ", 'create_table'='yes'"))
        .hasMessageContaining("'true' or 'false'");
    assertThatThrownBy(
            () ->
                spark.sql(
                    "LOAD DATA INPATH '%s/odd/README' INTO TABLE t OPTIONS ('CREATE_TABLE'='true')"
                        .formatted(folder)))
        .hasMessageContaining("CSV files name no types");

    assertThat(rows(spark.sql("SHOW TABLES").select("tableName"))).containsExactly("old");
    assertThat(rows(spark.table("old"))).containsExactly("1|1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      value = {
        "int; 2.0D; 2; 1.9D",
        "array<bigint>; array(2.00); [2]; array(1.0, -0.5)",
        "boolean; 1; true; 2",
        "float; double('inf'); Infinity; 1e300D",
        "date; TIMESTAMP '2024-03-14 00:00:00'; 2024-03-14; TIMESTAMP '2024-03-14 00:00:01'",
        "array<date>; array('14 Mar 2024', ''); [2024-03-14, null]; array('2024')",
        "timestamp; '2024/3/14 8:30'; 2024-03-14 08:30:00; '8:30'",
        "string; X'6869'; hi; X'FF'"
      })
  void aValueThatItsColumnWouldChangeIsABadRecord(
      String type, String good, String stored, String bad) {
    spark
        .sql("SELECT * FROM VALUES (%s), (%s) AS v(a)".formatted(good, bad))
        .coalesce(1)
        .write()
        .parquet(folder + "/in");
    spark.sql("CREATE TABLE t (a %s) USING carbyne".formatted(type));

    assertThat(load("in", "t", ", 'BAD_RECORDS_ACTION'='IGNORE'")).startsWith("0|1|1|");

    assertThat(rows(spark, "SELECT string(a) FROM t")).containsExactly(stored);
  }

  @Test
  void aNumberIsNoTimestampSinceItsUnitIsUnknown() throws IOException {
    write("in", "1710405000000 AS at");
    spark.sql("CREATE TABLE t (at timestamp) USING carbyne");

    assertThatThrownBy(() -> load("in", "t", "")).hasMessageContainingAll("at as bigint", "INSERT");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anUntypedColumnIsNullOfAnyType(boolean vectorized) throws IOException {
    spark.conf().set("spark.sql.parquet.enableVectorizedReader", vectorized);
    write("in", "3L AS id, DATE '2024-03-01' AS closed, array(named_struct('a', 1)) AS tags");
    Files.copy(
        TestSpark.resource("acceptance/data/edges/untyped.parquet"),
        folder.resolve("in/by-pyarrow.parquet"));

    load("in", "t", CREATE);

    assertThat(spark.table("t").schema().simpleString())
        .isEqualTo(
            "struct<id:bigint,n:string,remark:string,closed:date,tags:array<struct<a:int>>>");
    assertThat(rows(spark, "SELECT id, n, closed, string(tags) FROM t ORDER BY id"))
        .containsExactly("1|NULL|NULL|[]", "2|NULL|NULL|NULL", "3|NULL|2024-03-01|[{1}]");
  }

  @Test
  void whatIsLeftOutIsNotedUnlessItNearlySpellsWhatAFileLacks() throws IOException {
    write("in/shop=1", "1 AS id, named_struct('town', 'Oslo', 'zip', 1) AS s, 'red' AS colour");
    write("in/shop=2", "2 AS id");
    spark.sql("CREATE TABLE t (id int, s struct<town: string>) USING carbyne");

    assertThat(load("in", "t", ""))
        .endsWith("|Left out, since no column takes them: colour, s.zip, shop.");
    write("in/shop=3", "3 AS id, named_struct('twon', 'Lima') AS s");
    assertThatThrownBy(() -> load("in", "t", ""))
        .hasMessageContainingAll("shop=3", "s.twon", "s.town");
    assertThat(load("in", "t", ", 'IGNORE_FIELDS'='s.twon, s.zip, shop'"))
        .endsWith("them: colour.");
  }

  private String load(String path, String table, String options) {
    return rows(
            spark,
            "LOAD DATA INPATH '%s' INTO TABLE %s OPTIONS ('FORMAT'='parquet'%s)"
                .formatted(folder.resolve(path), table, options))
        .get(0);
  }

  /** One row, in a folder of just that name. */
  private Path write(String path, String columns) throws IOException {
    Path written = folder.resolve("written");
    spark.sql("SELECT " + columns).write().mode("overwrite").parquet(written.toString());
    return Files.move(
        parquetIn(written).get(0),
        Files.createDirectories(folder.resolve(path)).resolve("rows.parquet"));
  }

  private List<Path> partitionsIn(String name) {
    Path root = folder.resolve(name);
    return parquetIn(root).stream()
        .map(file -> root.relativize(file.getParent()))
        .distinct()
        .toList();
  }

  private static List<Path> parquetIn(Path root) {
    return TestSpark.files(root).stream().filter(f -> f.toString().endsWith(".parquet")).toList();
  }
}
