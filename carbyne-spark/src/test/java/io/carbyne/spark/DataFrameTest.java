package io.carbyne.spark;

import static io.carbyne.spark.testing.TestSpark.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.spark.testing.TestSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFrameTest {
  private final SparkSession spark = TestSpark.fresh();
  @TempDir Path folder;

  @Test
  void everySaveModeWorksOnAPath() {
    String path = folder.resolve("a b").toString();
    checkModes(writer -> writer.save(path), () -> spark.read().format("carbyne").load(path));
    assertThat(rows(spark.read().format("carbondata").option("versionAsOf", 0).load(path)))
        .containsExactly("1|v");
    assertThat(rows(spark, "SELECT id FROM carbyne.`" + path + "`")).containsExactly("5");
  }

  @Test
  void everySaveModeWorksOnATableName() {
    checkModes(
        writer -> writer.option("tableName", "t1").save(),
        () -> spark.read().format("carbondata").option("tableName", "t1").load());
    assertThat(rows(spark, "SELECT id FROM t1")).containsExactly("5");
  }

  @Test
  void everySaveModeWorksWithSaveAsTable() {
    checkModes(writer -> writer.saveAsTable("t1"), () -> spark.table("t1"));
  }

  private void checkModes(Consumer<DataFrameWriter<Row>> save, Supplier<Dataset<Row>> read) {
    save.accept(writer(1));
    assertThatThrownBy(() -> save.accept(writer(2))).hasMessageContaining("already exists");
    save.accept(writer(3).mode(SaveMode.Ignore));
    save.accept(row(4).select("v", "id").write().format("carbyne").mode(SaveMode.Append));
    assertThat(rows(read.get())).containsExactlyInAnyOrder("1|v", "4|v");
    Dataset<Row> fromItself = read.get().where("id = 4").selectExpr("id + 1 AS id", "v");
    save.accept(fromItself.write().format("carbyne").mode(SaveMode.Overwrite));
    assertThat(rows(read.get())).containsExactly("5|v");
  }

  @Test
  void optionsDefineANewTable() {
    writer(1).partitionBy("v").option("sort_columns", "id").option("tableName", "a").save();
    writer(1).partitionBy("v").option("sort_columns", "id").saveAsTable("b");
    for (String table : List.of("a", "b")) {
      assertThat(rows(spark, "SHOW CREATE TABLE " + table).get(0))
          .contains("PARTITIONED BY (v)", "'SORT_COLUMNS' = 'id'");
    }
    assertThatThrownBy(() -> writer(1).option("sort_colums", "id").option("tableName", "c").save())
        .hasMessageContainingAll("sort_colums", "SORT_COLUMNS");
    assertThat(spark.catalog().tableExists("c")).isFalse();
  }

  @Test
  void writeToAndInsertIntoReplaceTheRightPartitions() throws Exception {
    row(1).writeTo("t").using("carbyne").partitionedBy(functions.col("id")).create();
    row(2).writeTo("t").append();
    row(2).union(row(3)).writeTo("t").overwritePartitions();
    spark.sql("SELECT '3', 'new'").write().mode(SaveMode.Overwrite).insertInto("t");
    assertThat(rows(spark.table("t"))).containsExactlyInAnyOrder("1|v", "2|v", "3|new");
    row(4).writeTo("t").overwrite(functions.lit(true));
    assertThat(rows(spark.table("t"))).containsExactly("4|v");
  }

  @Test
  void aPartitionedTableIsReplacedWhole() {
    row(1).union(row(2)).write().format("carbyne").partitionBy("id").saveAsTable("t");
    writer(2).partitionBy("id").mode(SaveMode.Overwrite).saveAsTable("t");
    assertThat(rows(spark.table("t"))).containsExactly("2|v");

    spark.sql("REPLACE TABLE t USING carbyne PARTITIONED BY (v) AS SELECT * FROM t WHERE id = 0");
    assertThat(rows(spark.table("t"))).isEmpty();
  }

  @Test
  void theOptionForOverwritesWinsOverTheSession() {
    row(1).write().format("carbyne").partitionBy("id").saveAsTable("t");
    spark.conf().set("spark.sql.sources.partitionOverwriteMode", "static");
    overwriter(2, "dynamic").insertInto("t");
    overwriter(3, "Dynamic").option("tableName", "t").save();
    assertThat(rows(spark.table("t"))).containsExactlyInAnyOrder("1|v", "2|v", "3|v");

    spark.conf().unset("spark.sql.sources.partitionOverwriteMode");
    overwriter(4, "static").insertInto("t");
    assertThat(rows(spark.table("t"))).containsExactly("4|v");
  }

  private DataFrameWriter<Row> overwriter(int id, String mode) {
    return writer(id).mode(SaveMode.Overwrite).option("partitionOverwriteMode", mode);
  }

  @Test
  void aSaveThatForgetsTheFormatLeavesTheTable() {
    writer(1).saveAsTable("t");

    assertThatThrownBy(() -> spark.table("t").write().mode(SaveMode.Overwrite).saveAsTable("t"))
        .hasMessageContaining("Add format");
    assertThat(rows(spark.table("t"))).containsExactly("1|v");
  }

  @Test
  void optionsThatDisagreeAreRefused() {
    writer(1).option("tableName", "t").save();

    assertThatThrownBy(
            () ->
                writer(2).option("tableName", "t").mode(SaveMode.Overwrite).save(folder.toString()))
        .hasMessageContaining("either its name or a path");
    Map<String, String> past =
        Map.of("tableName", "t", "versionAsOf", "0", "timestampAsOf", "2024-03-01");
    assertThatThrownBy(() -> spark.read().format("carbyne").options(past).load())
        .hasMessageContaining("not both");
  }

  @Test
  void aSaveReachesWhatIsCached() {
    writer(1).saveAsTable("t");
    Dataset<Row> cached = spark.table("t").cache();
    assertThat(rows(cached)).containsExactly("1|v");

    writer(2).option("tableName", "t").mode(SaveMode.Append).save();

    assertThat(rows(cached)).containsExactlyInAnyOrder("1|v", "2|v");
  }

  @Test
  void aMissingTableIsNamed() {
    assertThatThrownBy(() -> spark.read().format("carbyne").load(folder.toString()))
        .hasMessageContainingAll("no Carbyne table", folder.toString());
  }

  @Test
  void parametersStayText() throws IOException {
    Path file = Files.writeString(folder.resolve("it's 08:30, {a}.csv"), "id\n7\n");
    spark.sql("CREATE TABLE t (id int) STORED AS carbondata");
    spark.sql("LOAD DATA INPATH :path INTO TABLE t", Map.of("path", file.toString()));
    assertThat(rows(spark.sql("SELECT id FROM t WHERE id = ?", new Object[] {7})))
        .containsExactly("7");
  }

  @Test
  void aDatabaseLoadsThroughJdbc() throws java.sql.SQLException {
    String url = "jdbc:derby:" + folder.resolve("shop") + ";create=true";
    try (var connection = java.sql.DriverManager.getConnection(url);
        var statement = connection.createStatement()) {
      statement.execute(
          "CREATE TABLE orders (id INT, item VARCHAR(9), price DECIMAL(6,2), placed DATE)");
      statement.execute(
          "INSERT INTO orders VALUES (1, 'tea', 2.50, '2024-03-01'), (2, NULL, 0, NULL)");
    }
    TestSpark.run(
        spark,
        "CREATE TEMPORARY VIEW shop USING jdbc OPTIONS (url '%s', dbtable 'orders')".formatted(url),
        "CREATE TABLE orders STORED AS carbondata AS SELECT * FROM shop WHERE id = 1",
        "INSERT INTO orders SELECT * FROM shop WHERE id = 2");
    assertThat(rows(spark.table("orders")))
        .containsExactlyInAnyOrder("1|tea|2.50|2024-03-01", "2|NULL|0.00|NULL");
  }

  private Dataset<Row> row(int id) {
    return spark.sql("SELECT %s AS id, 'v' AS v".formatted(id));
  }

  private DataFrameWriter<Row> writer(int id) {
    return row(id).write().format("carbondata");
  }
}
