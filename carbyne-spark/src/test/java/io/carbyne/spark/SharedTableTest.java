package io.carbyne.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.testing.OldDays;
import io.carbyne.core.testing.PricingTable;
import io.carbyne.core.testing.SharedTable;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.spark.testing.SparkCells;
import io.carbyne.spark.testing.TestSpark;
import io.carbyne.tpch.Tpch;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Writes the table that the tests of the other engines read. */
class SharedTableTest {
  private static final String UNCHANGED_COLUMNS =
      """
      id int NOT NULL, c_boolean boolean, c_tinyint tinyint, c_smallint smallint, c_bigint bigint,
      c_float float, c_double double, c_decimal decimal(9,2), c_wide decimal(38,10), c_string string,
      c_char char(4), c_varchar varchar(8), c_binary binary, c_date date, c_timestamp timestamp,
      c_ntz timestamp_ntz, c_array array<int>, c_map map<string,bigint>,
      c_struct struct<n: int, tags: array<string>>, part string
      """;

  private final SparkSession spark = TestSpark.fresh();

  @Test
  void sparkReadsWhatItWroteForTheOthers(@TempDir Path checkpoint) throws Exception {
    LocalStorage.at(SharedTable.place()).delete("");
    spark.sql(
        "CREATE TABLE everything ("
            + UNCHANGED_COLUMNS
            + ", widened int, original string, dropped string)"
            + " USING carbyne PARTITIONED BY (part) TBLPROPERTIES ('SORT_COLUMNS'='id')");
    rows(0, SharedTable.FIRST_ROWS).createOrReplaceTempView("first");
    rows(SharedTable.FIRST_ROWS, SharedTable.FIRST_STREAMED).createOrReplaceTempView("second");
    rows(SharedTable.FIRST_STREAMED, SharedTable.END)
        .write()
        .format("carbyne")
        .saveAsTable("third");
    TestSpark.run(
        spark,
        "INSERT INTO everything SELECT * EXCEPT (added), 'gone' FROM first",
        "CREATE INDEX by_string ON everything (c_string, c_timestamp) AS 'lookup'",
        "CREATE INDEX by_number ON everything (c_bigint, c_double) AS 'bloomfilter'",
        "CREATE INDEX words ON everything (original) AS 'lucene'",
        "CREATE MATERIALIZED VIEW totals AS SELECT c_boolean, count(*), sum(c_decimal) FROM everything GROUP BY c_boolean",
        "ALTER TABLE everything ALTER COLUMN widened TYPE bigint",
        "ALTER TABLE everything RENAME COLUMN original TO renamed",
        "ALTER TABLE everything DROP COLUMNS (dropped)",
        "ALTER TABLE everything ADD COLUMNS (added int DEFAULT 7)",
        "INSERT INTO everything SELECT * FROM second");
    spark
        .readStream()
        .table("third")
        .writeStream()
        .trigger(org.apache.spark.sql.streaming.Trigger.AvailableNow())
        .option("checkpointLocation", checkpoint.toString())
        .toTable(SharedTable.NAME)
        .awaitTermination();
    spark.sql("DELETE FROM everything WHERE id % 10 = 3");

    Dataset<Row> all = spark.sql("SELECT * FROM everything ORDER BY id");
    assertThat(all.columns()).containsExactlyElementsOf(SharedTable.COLUMNS);
    assertThat(SparkCells.of(all)).isEqualTo(SharedTable.rows());
    assertThat(TestSpark.rows(spark, "SELECT count(dropped) FROM everything VERSION AS OF 1"))
        .containsExactly(Integer.toString(SharedTable.FIRST_ROWS));
    Snapshot last = TestSpark.table(SharedTable.NAME).snapshot();
    assertThat(last.liveSegments())
        .hasSize(3)
        .anyMatch(Segment::isStreamed)
        .noneMatch(Segment::isIntact);
    assertThat(last.derived().dataMaps()).hasSize(4);
    SharedTable.copy(
        TestSpark.warehouse().resolve(SharedTable.NAME),
        SharedTable.place().resolve(SharedTable.NAME));
  }

  @Test
  void oldDaysArePartitions() {
    LocalStorage.at(OldDays.folder()).delete("");
    TestSpark.run(
        spark,
        "CREATE TABLE old_days (n int, day date) USING carbyne PARTITIONED BY (day)",
        "CREATE INDEX by_n ON old_days (n) AS 'bitmap'",
        "INSERT INTO old_days SELECT id, DATE '0001-01-01' FROM range(1, 4, 2, 1)",
        "INSERT INTO old_days VALUES (2, DATE '1582-10-10')");
    assertThat(TestSpark.rows(spark, "SELECT n, string(day) FROM old_days ORDER BY n"))
        .isEqualTo(OldDays.ROWS);
    SharedTable.copy(TestSpark.warehouse().resolve(OldDays.NAME), OldDays.folder());
  }

  @Test
  void lineItemsHaveAPreAggregateForTheFirstQuery() {
    LocalStorage.at(PricingTable.folder()).delete("");
    TestSpark.run(
        spark,
        "CREATE TABLE pricing_items ("
            + Tpch.table(PricingTable.NAME).columnDdl()
            + ") USING carbyne",
        """
        CREATE DATAMAP pricing ON TABLE pricing_items USING 'preaggregate' WITH DEFERRED REBUILD AS
        SELECT l_shipdate, l_returnflag, l_linestatus, avg(l_quantity), avg(l_extendedprice),
          avg(l_discount), sum(l_extendedprice * (1 - l_discount)),
          sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)), sum(l_linenumber)
        FROM pricing_items GROUP BY l_shipdate, l_returnflag, l_linestatus
        """);
    assertThat(TestSpark.table("pricing_items").snapshot().derived().dataMaps())
        .map(DataMap::name)
        .containsExactly(PricingTable.PRE_AGGREGATE);
    SharedTable.copy(TestSpark.warehouse().resolve("pricing_items"), PricingTable.folder());
  }

  private Dataset<Row> rows(int from, int to) {
    String columns =
        UNCHANGED_COLUMNS.replaceAll("(var)?char\\(\\d\\)", "string")
            + ", widened bigint, renamed string, added int";
    return SparkCells.toFrame(
        spark, columns, IntStream.range(from, to).mapToObj(SharedTable::row).toList());
  }
}
