package io.carbyne.spark;

import static io.carbyne.spark.testing.TestSpark.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.spark.testing.TestSpark;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A statement that another's commit overtakes runs again, and its effect is there once. */
class RerunTest {
  private static final AtomicReference<Runnable> RIVAL = new AtomicReference<>();

  private final SparkSession spark = TestSpark.fresh();

  @BeforeEach
  void create() {
    spark.sql(
        "CREATE TABLE t USING carbyne PARTITIONED BY (p) AS SELECT /*+ COALESCE(1) */ * FROM VALUES (1, 0), (2, 0) AS v(a, p)");
    // The first task to call it lets the rival commit, in the middle of the statement.
    UDF1<Integer, Integer> racing =
        value -> {
          Runnable rival = RIVAL.getAndSet(null);
          if (rival != null) {
            ExecutorService outsideTheTask = Executors.newSingleThreadExecutor();
            outsideTheTask.submit(rival).get();
            outsideTheTask.shutdown();
          }
          return value;
        };
    spark.udf().register("racing", racing, DataTypes.IntegerType);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
      UPDATE t SET a = racing(a) + 10; INSERT INTO t VALUES (3, 0); 3 11 12
      UPDATE t SET a = racing(a) + 10; UPDATE t SET a = a * 3 WHERE a = 2; 11 16
      UPDATE t SET a = racing(a) + 10; DELETE FROM t WHERE a = 2; 11
      UPDATE t SET a = racing(a) + 10; ALTER TABLE t COMPACT 'CUSTOM' WHERE SEGMENT.ID IN (0); 11 12
      UPDATE t SET a = racing(a) + 10; CLEAN FILES FOR TABLE t OPTIONS (force = true); 11 12
      UPDATE t SET a = racing(int(a)) + 10; ALTER TABLE t CHANGE a a bigint; 11 12
      DELETE FROM t WHERE racing(a) = 1; DELETE FROM t WHERE a = 2; ""
      MERGE INTO t USING (SELECT racing(int(id)) AS a FROM range(3, 4)) s ON t.a = s.a WHEN NOT MATCHED THEN INSERT (a) VALUES (s.a); MERGE INTO t USING (SELECT 3 AS a) s ON t.a = s.a WHEN NOT MATCHED THEN INSERT (a) VALUES (s.a); 1 2 3
      INSERT INTO t SELECT racing(int(id)), 0 FROM range(3, 4); CLEAN FILES FOR TABLE t OPTIONS (force = true); 1 2 3
      INSERT OVERWRITE t SELECT racing(a) + 10, p FROM t; INSERT INTO t VALUES (3, 0); 11 12 13
      INSERT OVERWRITE t PARTITION (p = 0) SELECT racing(a) + 10 FROM t; DELETE FROM t WHERE a = 2; 11
      WITH c AS (SELECT * FROM t) INSERT OVERWRITE t PARTITION (p = 0) SELECT racing((SELECT max(a) FROM c)) FROM range(1); INSERT INTO t VALUES (3, 0); 3
      """)
  void theResultIsThatOfOneAfterTheOther(String statement, String rival, String expected) {
    RIVAL.set(() -> spark.newSession().sql(rival));
    spark.sql(statement);
    assertThat(RIVAL.get()).isNull();
    assertThat(String.join(" ", rows(spark, "SELECT a FROM t ORDER BY a"))).isEqualTo(expected);
  }

  @Test
  void replacingATableFromItsOwnRowsFailsIfTheyChange() {
    RIVAL.set(() -> spark.newSession().sql("INSERT INTO t VALUES (3, 0)"));
    assertThatThrownBy(
            () ->
                spark.sql(
                    "CREATE OR REPLACE TABLE t USING carbyne AS SELECT racing(a) AS a FROM t"))
        .hasStackTraceContaining("had its rows changed");
    assertThat(rows(spark, "SELECT a FROM t")).containsExactlyInAnyOrder("1", "2", "3");
  }

  @Test
  void parametersAndDataFramesChangeRowsToo() {
    spark.sql("UPDATE t SET (a, p) = (?, ?) WHERE a = ?", new Object[] {7, 8, 1});
    spark.sql(
        "UPDATE t SET (a) = (SELECT :n) WHERE a = :old", Map.<String, Object>of("n", 5, "old", 2));
    spark
        .sql("SELECT 9 AS a, 9 AS p")
        .as("s")
        .mergeInto("t", functions.expr("t.a = s.a"))
        .whenNotMatched()
        .insertAll()
        .merge();
    assertThat(rows(spark, "SELECT * FROM t")).containsExactlyInAnyOrder("7|8", "5|0", "9|9");
  }

  @Test
  void anOlderDataFrameIsReadAfreshOrRefused() {
    Dataset<Row> named = spark.table("t").selectExpr("a + 10 AS a", "p");
    Dataset<Row> byPath = spark.read().format("carbyne").load(TestSpark.warehouse() + "/t");
    spark.sql("INSERT INTO t VALUES (3, 0)");

    assertThatThrownBy(() -> byPath.write().mode(SaveMode.Overwrite).insertInto("t"))
        .hasStackTraceContaining("had its rows changed after version 0");
    named.write().mode(SaveMode.Overwrite).insertInto("t");
    assertThat(rows(spark, "SELECT a FROM t")).containsExactlyInAnyOrder("11", "12", "13");
    named.write().format("carbyne").option("tableName", "t").mode(SaveMode.Overwrite).save();
    named.write().format("carbyne").mode(SaveMode.Overwrite).saveAsTable("t");
    assertThat(rows(spark, "SELECT a FROM t")).containsExactlyInAnyOrder("31", "32", "33");
    spark.sql("INSERT OVERWRITE t SELECT * FROM t VERSION AS OF 0");
    assertThat(rows(spark, "SELECT a FROM t")).containsExactlyInAnyOrder("1", "2");
  }
}
