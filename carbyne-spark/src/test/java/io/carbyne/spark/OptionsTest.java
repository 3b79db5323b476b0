package io.carbyne.spark;

import static io.carbyne.spark.testing.TestSpark.rows;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.carbyne.core.maintain.Verifier;
import io.carbyne.spark.testing.TestSpark;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Every option is honoured or refused, however the table is named. */
class OptionsTest {
  private final SparkSession spark = TestSpark.fresh();
  private final String path = TestSpark.warehouse().resolve("t").toString();

  /** A way to end a {@code DataFrameWriter}. */
  enum Way {
    SAVE_AS_TABLE,
    INSERT_INTO,
    INSERT_INTO_WITH_NO_FORMAT,
    BY_PATH,
    BY_OPTION
  }

  @BeforeEach
  void create() {
    spark.sql(
        "CREATE TABLE t USING carbyne PARTITIONED BY (d) AS"
            + " SELECT * FROM VALUES ('a', 1), ('b', 2), ('c', 3) AS v(d, n)");
  }

  private Dataset<Row> values(String rows) {
    return spark.sql("SELECT * FROM VALUES " + rows + " AS v(d, n)");
  }

  private void write(Way way, Dataset<Row> rows, String mode, String... options) {
    DataFrameWriter<Row> writer = rows.write().mode(mode);
    for (int i = 0; i < options.length; i += 2) {
      writer.option(options[i], options[i + 1]);
    }
    switch (way) {
      case SAVE_AS_TABLE -> writer.format("carbyne").saveAsTable("t");
      case INSERT_INTO -> writer.format("carbyne").insertInto("t");
      case INSERT_INTO_WITH_NO_FORMAT -> writer.insertInto("t");
      case BY_PATH -> writer.format("carbyne").save(path);
      case BY_OPTION -> writer.format("carbyne").option("tableName", "t").save();
    }
  }

  private void assertRows(String... expected) {
    assertThat(rows(spark, "SELECT * FROM t")).containsExactlyInAnyOrder(expected);
  }

  private static long version() {
    return TestSpark.table("t").snapshot().version();
  }

  @ParameterizedTest
  @EnumSource
  void anOverwriteReplacesOnlyWhatItsOptionsChoose(Way way) {
    write(way, values("('a', 9)"), "overwrite", "replaceWhere", "d='a'");
    assertRows("a|9", "b|2", "c|3");
    write(way, values("('b', 8), ('b', 7)"), "overwrite", "partitionOverwriteMode", "dynamic");
    assertRows("a|9", "b|8", "b|7", "c|3");
    spark.conf().set("spark.sql.sources.partitionOverwriteMode", "dynamic");
    write(way, values("('x', 8)"), "overwrite", "REPLACEWHERE", "n >= 8");
    assertRows("x|8", "b|7", "c|3");
    assertThat(rows(spark, "SHOW PARTITIONS t")).containsExactly("d=b", "d=c", "d=x");
    assertThat(version()).isEqualTo(3);

    assertThatThrownBy(() -> write(way, values("('b', 1)"), "overwrite", "replaceWhere", "n > 5"))
        .hasMessageContainingAll("outside", "n > 5", "n : 1");
    assertThatThrownBy(() -> write(way, values("('b', 6)"), "append", "replaceWhere", "n > 5"))
        .hasMessageContaining("mode overwrite");
    assertThatThrownBy(() -> write(way, values("('b', 6)"), "overwrite", "replaceWere", "n > 5"))
        .hasMessageContaining("Did you mean 'replaceWhere'");
    assertRows("x|8", "b|7", "c|3");

    write(way, values("('z', 0)"), "overwrite", "partitionOverwriteMode", "static");
    assertRows("z|0");
  }

  @ParameterizedTest
  @EnumSource
  void aWriteThatIsRunAgainIsTakenOnce(Way way) {
    for (int run = 0; run < 2; run++) {
      write(way, values("('l', 1)"), "append", "label", "monday");
      write(way, values("('v', 1)"), "append", "txnAppId", "job", "txnVersion", "1");
      write(way, values("('v', 2)"), "append", "txnAppId", "job", "txnVersion", "2");
    }
    write(way, values("('w', 1)"), "append", "txnAppId", "other", "txnVersion", "1");
    assertRows("a|1", "b|2", "c|3", "l|1", "v|1", "v|2", "w|1");
    assertThatThrownBy(() -> write(way, values("('v', 3)"), "append", "txnAppId", "job"))
        .hasMessageContaining("txnVersion");
  }

  @Test
  void aReplacedTableHasTakenNoKeyUntilItIsRestored() {
    String[] keys = {"label", "monday", "txnAppId", "job", "txnVersion", "5"};
    write(Way.BY_PATH, values("('l', 1)"), "append", keys);
    spark.sql("CREATE OR REPLACE TABLE t (d string, n int) USING carbyne");
    write(Way.BY_PATH, values("('v', 1)"), "append", "txnAppId", "job", "txnVersion", "0");
    assertRows("v|1");
    spark.sql("RESTORE t TO VERSION AS OF 1");
    write(Way.BY_PATH, values("('l', 1)"), "append", "label", "monday");
    assertRows("a|1", "b|2", "c|3", "l|1");

    write(Way.SAVE_AS_TABLE, values("('r', 1)"), "overwrite", "label", "tuesday");
    write(Way.SAVE_AS_TABLE, values("('r', 2)"), "overwrite", "label", "tuesday");
    write(Way.SAVE_AS_TABLE, values("('l', 3)"), "append", "label", "monday");
    assertRows("r|1", "l|3");
  }

  @ParameterizedTest
  @EnumSource
  void mergeSchemaCommitsColumnsWithTheirRows(Way way) {
    Dataset<Row> failing = spark.sql("SELECT 'e' AS d, 1 AS n, int(raise_error('no')) AS extra");
    assertThatThrownBy(() -> write(way, failing, "append", "mergeSchema", "true"))
        .hasMessageContaining("no");
    Dataset<Row> wider = spark.sql("SELECT 'e' AS d, 5000000000L AS n, array('x') AS tags");
    assertThatThrownBy(() -> write(way, wider, "append")).hasMessageContaining("tags");
    assertThat(version()).isZero();

    write(way, wider, "append", "mergeSchema", "true");
    Dataset<Row> more = spark.sql("SELECT 'a' AS d, 0 AS n, array('y') AS tags, true AS fresh");
    write(way, more, "overwrite", "mergeSchema", "true", "replaceWhere", "n < 2");
    assertRows("a|0|[y]|true", "b|2|NULL|NULL", "c|3|NULL|NULL", "e|5000000000|[x]|NULL");
    assertThat(version()).isEqualTo(2);
  }

  @Test
  void anyConditionChoosesTheRowsThatDeleteWould() throws Exception {
    TestSpark.run(
        spark,
        "CREATE TABLE u (id int, code char(3), at timestamp, s struct<x: int>) USING carbyne",
        "CREATE INDEX by_id ON u (id) AS 'lookup'",
        "INSERT INTO u SELECT id, 'c' || id % 3, timestamp_seconds(id * 40000), named_struct('x', nullif(id % 4, 0)) FROM range(40)");
    for (String condition :
        List.of("code = 'c1'", "day(at) = 2", "s.x <> 1", "id % 7 = s.x", "id > 99", "true")) {
      List<String> kept =
          rows(spark, "SELECT * FROM u WHERE NOT (%s) <=> true".formatted(condition));
      Dataset<Row> again = spark.table("u").where(condition).where("id % 2 = 0");
      List<String> expected = new ArrayList<>(kept);
      expected.addAll(rows(again));
      again.writeTo("u").overwrite(functions.expr(condition));
      assertThat(rows(spark, "SELECT * FROM u"))
          .as(condition)
          .containsExactlyInAnyOrderElementsOf(expected);
    }
    spark.sql("INSERT INTO t REPLACE WHERE n % 2 = 1 VALUES ('q', 5)");
    assertRows("b|2", "q|5");
    // With no new rows, the write's folder holds only the bitmap of the deleted ones.
    spark.sql("INSERT INTO u REPLACE WHERE id = 2 SELECT * FROM u WHERE false");
    assertThat(rows(spark, "SELECT count(*) FROM u WHERE id = 2")).containsExactly("0");
    assertThat(Verifier.verify(TestSpark.table("u")).problems()).isEmpty();
  }

  @Test
  void overwritesOfTheSameRowsAtOnceLeaveOneSet() {
    IntStream.range(0, 4)
        .mapToObj(
            i ->
                CompletableFuture.runAsync(
                    () ->
                        write(
                            Way.BY_PATH,
                            values("('n', 77)"),
                            "overwrite",
                            "replaceWhere",
                            "n = 77"),
                    task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
    assertRows("a|1", "b|2", "c|3", "n|77");
  }

  @ParameterizedTest
  @EnumSource
  void optionsForANewTableMustDescribeOneThatIsThere(Way way) {
    assertThatThrownBy(() -> write(way, values("('a', 1)"), "append", "sort_columns", "n"))
        .hasMessageContaining("Give the same");
    assertThatThrownBy(() -> write(way, values("('a', 1)"), "append", "partitionColumns", "n"))
        .hasMessageContaining("Give the same");
    assertThatThrownBy(() -> write(way, values("('a', 1)"), "append", "fs.s3a.secret.key", "hush"))
        .hasMessageContaining("on the engine")
        .hasMessageNotContaining("hush");
    assertThatThrownBy(() -> write(way, values("('a', 1)"), "append", "overwriteSchema", "true"))
        .hasMessageContaining("mode overwrite");
    write(way, values("('a', 4)"), "append", "partitionColumns", "D");
    assertThat(version()).isEqualTo(1);
  }

  @Test
  void optionsShapeANewTable() throws Exception {
    values("('a', 1)")
        .write()
        .format("carbyne")
        .option("partitionColumns", "d")
        .option("sales.team", "north")
        .option("comment", "first")
        .option("label", "once")
        .saveAsTable("u");
    values("('a', 1)").writeTo("u").option("label", "once").append();
    assertThat(rows(spark, "SELECT * FROM u")).containsExactly("a|1");
    assertThat(rows(spark, "SHOW PARTITIONS u")).containsExactly("d=a");
    assertThat(rows(spark, "SHOW TBLPROPERTIES u")).contains("sales.team|north");

    write(Way.BY_PATH, spark.sql("SELECT 1 AS other"), "overwrite", "overwriteSchema", "true");
    assertRows("1");
  }

  @ParameterizedTest
  @CsvSource({
    "versionAsOff, Did you mean 'versionAsOf'",
    "readChangeFeed, TRUE",
    "readChangeData, readChangeFeed",
    "startingVersion, readStream",
    "mergeSchema, write"
  })
  void aReadRefusesWhatItWouldIgnore(String option, String advice) {
    assertThatThrownBy(() -> spark.read().option(option, "1").table("t").count())
        .hasMessageContaining(advice);
    assertThatThrownBy(() -> spark.read().format("carbyne").option(option, "1").load(path).count())
        .hasMessageContaining(advice);
  }

  @Test
  void aReadRefusesAnotherSchema() {
    assertThat(spark.read().format("carbyne").schema("d string, n int").load(path).count())
        .isEqualTo(3);
    assertThatThrownBy(() -> spark.read().format("carbyne").schema("n long").load(path).count())
        .hasMessageContaining("another schema");
  }

  @Test
  void aStreamStartsAtATime(@TempDir Path checkpoints) throws Exception {
    await()
        .until(() -> Instant.now().isAfter(TestSpark.table("t").snapshot().time().plusMillis(2)));
    spark.sql("INSERT INTO t VALUES ('d', 4)");
    Instant second = TestSpark.table("t").snapshot().time();
    Map<Instant, Integer> rowsFrom =
        Map.of(Instant.EPOCH, 4, second, 1, second.plusSeconds(3600), 0);
    for (Map.Entry<Instant, Integer> from : rowsFrom.entrySet()) {
      String copy = "copy" + from.getValue();
      spark
          .readStream()
          .option("startingTimestamp", from.getKey().toString())
          .table("t")
          .writeStream()
          .format("carbyne")
          .option("checkpointLocation", checkpoints.resolve(copy).toString())
          .trigger(Trigger.AvailableNow())
          .toTable(copy)
          .awaitTermination();
      assertThat(spark.table(copy).count()).isEqualTo((long) from.getValue());
    }
  }

  @Test
  void aStreamRefusesWhatItWouldIgnore(@TempDir Path checkpoints) {
    assertThatThrownBy(() -> spark.readStream().option("endingVersion", 1).table("t"))
        .hasMessageContaining("read with readChangeFeed");
    assertThatThrownBy(
            () -> spark.readStream().format("carbyne").option("ignoreDelete", true).load(path))
        .hasMessageContaining("Did you mean 'ignoreDeletes'");
    spark.sql("CREATE TABLE u LIKE t");
    DataStreamWriter<Row> writer =
        spark
            .readStream()
            .table("t")
            .writeStream()
            .format("carbyne")
            .option("checkpointLocation", checkpoints.toString())
            .option("replaceWhere", "n = 1")
            .trigger(Trigger.AvailableNow());
    assertThatThrownBy(() -> writer.start(TestSpark.warehouse().resolve("u").toString()))
        .hasMessageContaining("foreachBatch");
    assertThatThrownBy(() -> writer.toTable("u").awaitTermination())
        .hasMessageContaining("foreachBatch");
    assertThat(spark.table("u").count()).isZero();
  }

  @Test
  void anUnknownSettingIsAnError() {
    assertThatThrownBy(() -> spark.sql("SET carbon.input.segment.default.t = 0"))
        .hasMessageContaining("Did you mean carbon.input.segments.default.t?");
    assertThatThrownBy(() -> spark.sql("SET carbon.input.segments.default.tt = 0"))
        .hasMessageContaining("names no table");
    assertThatThrownBy(() -> spark.sql("SET carbon.enable.auto.load.merge = yes"))
        .hasMessageContaining("true or false");
    assertRows("a|1", "b|2", "c|3");

    spark.sql("CREATE TABLE calls LIKE t");
    spark.conf().set("carbon.input.segments.default.call", "0");
    assertThatThrownBy(() -> spark.table("calls")).hasMessageContaining("names no table");

    spark.conf().set("carbon.timestamp.formats", "yyyy");
    assertThatThrownBy(() -> spark.table("t")).hasMessageContaining("carbon.timestamp.format?");
    assertThatThrownBy(() -> spark.read().format("carbyne").load(path))
        .hasMessageContaining("RESET");
    spark.sql("RESET carbon.timestamp.formats");
    assertRows("a|1", "b|2", "c|3");
  }

  @ParameterizedTest
  @CsvSource({
    "delta.appendOnly, RESTORE",
    "delta.logRetentionDuration, RETAIN_HOURS",
    "DELTA.minReaderVersion, Remove it",
    "write.target-file-size-bytes, TABLE_BLOCKSIZE",
    "history.expire.max-snapshot-age-ms, RETAIN_HOURS",
    "write.delete.mode, Remove it"
  })
  void anotherFormatsPropertyIsRefused(String key, String advice) {
    assertThatThrownBy(() -> spark.sql("ALTER TABLE t SET TBLPROPERTIES ('%s'='1')".formatted(key)))
        .hasMessageContainingAll(key, advice);
    spark.sql("ALTER TABLE t UNSET TBLPROPERTIES IF EXISTS ('%s')".formatted(key));
  }

  @Test
  void theSessionsDynamicModeHoldsForSaveAsTableButNotForAReplace() {
    spark.conf().set("spark.sql.sources.partitionOverwriteMode", "dynamic");
    write(Way.SAVE_AS_TABLE, values("('a', 9)"), "overwrite");
    assertRows("a|9", "b|2", "c|3");
    values("('a', 8)").writeTo("t").using("carbyne").partitionedBy(col("d")).createOrReplace();
    assertRows("a|8");
    spark.sql("CREATE OR REPLACE TABLE t USING carbyne AS SELECT 'b' AS d, 7 AS n");
    assertRows("b|7");
    write(Way.SAVE_AS_TABLE, spark.sql("SELECT 6 AS other"), "overwrite");
    assertRows("6");
  }

  @Test
  void propertiesThatDescribeFilesOrASourceAreRefused() {
    assertThatThrownBy(
            () -> spark.sql("ALTER TABLE t SET TBLPROPERTIES ('skip.header.line.count'='1')"))
        .hasMessageContaining("LOAD DATA");
    assertThatThrownBy(() -> spark.sql("ALTER TABLE t SET TBLPROPERTIES ('source.path'='x')"))
        .hasMessageContaining("stream's source");
  }
}
