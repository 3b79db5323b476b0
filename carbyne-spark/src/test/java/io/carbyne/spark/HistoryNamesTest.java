package io.carbyne.spark;

import static io.carbyne.spark.testing.TestSpark.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.meta.Commit;
import io.carbyne.spark.testing.TestSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The history names each statement as its user wrote its kind. */
class HistoryNamesTest {
  /** Each line has a name, and then a statement that must add one commit of that name. */
  private static final String STATEMENTS =
      """
      CREATE TABLE AS SELECT | CREATE TABLE t USING carbyne AS SELECT 1 AS n
      REPLACE TABLE AS SELECT | REPLACE TABLE t USING carbyne AS SELECT n FROM t
      REPLACE TABLE | REPLACE TABLE t (n int) USING carbyne
      CREATE OR REPLACE TABLE AS SELECT | CREATE OR REPLACE TABLE t USING carbyne AS SELECT 1 AS n
      CREATE OR REPLACE TABLE | CREATE OR REPLACE TABLE t (n int, p int) USING carbyne PARTITIONED BY (p)
      INSERT | INSERT INTO t VALUES (1, 1), (2, 2), (3, 3), (4, 4), (5, 5)
      INSERT OVERWRITE | INSERT OVERWRITE t VALUES (1, 1)
      INSERT OVERWRITE | INSERT OVERWRITE t PARTITION (p = 1) VALUES (1)
      INSERT REPLACE WHERE | INSERT INTO t REPLACE WHERE n = 1 VALUES (1, 1)
      LOAD DATA | LOAD DATA INPATH '${CSV}' INTO TABLE t
      LOAD DATA OVERWRITE | LOAD DATA INPATH '${CSV}' OVERWRITE INTO TABLE t
      UPDATE | UPDATE t SET n = 20 WHERE n = 2
      MERGE | MERGE INTO t USING (SELECT 6 AS n, 6 AS p) s ON t.n = s.n WHEN NOT MATCHED THEN INSERT *
      DELETE | DELETE FROM t WHERE p = 3
      DROP PARTITION | ALTER TABLE t DROP PARTITION (p = 4)
      TRUNCATE TABLE PARTITION | TRUNCATE TABLE t PARTITION (p = 5)
      CREATE INDEX | create index i ON t (n) AS 'lookup' WITH DEFERRED REFRESH
      REFRESH INDEX | REFRESH INDEX i ON t
      DROP INDEX | DROP INDEX i ON t
      CREATE MATERIALIZED VIEW | CREATE MATERIALIZED VIEW v WITH DEFERRED REFRESH AS SELECT p, sum(n) FROM t GROUP BY p
      REFRESH MATERIALIZED VIEW | REFRESH MATERIALIZED VIEW v
      DROP MATERIALIZED VIEW | DROP MATERIALIZED VIEW v
      CREATE DATAMAP | CREATE DATAMAP d ON TABLE t USING 'bloomfilter' WITH DEFERRED REBUILD DMPROPERTIES ('INDEX_COLUMNS'='n')
      REBUILD DATAMAP | REBUILD DATAMAP d
      DROP DATAMAP | DROP DATAMAP d
      ALTER TABLE ADD COLUMNS | ALTER TABLE t ADD COLUMNS (a int DEFAULT 1 FIRST, b int)
      ALTER TABLE RENAME COLUMN | ALTER TABLE t RENAME COLUMN a TO c
      ALTER TABLE ALTER COLUMN | ALTER TABLE t ALTER COLUMN c TYPE bigint
      ALTER TABLE CHANGE COLUMN | ALTER TABLE t CHANGE b d bigint
      ALTER TABLE DROP COLUMNS | ALTER TABLE t DROP COLUMNS (c, d)
      ALTER TABLE SET TBLPROPERTIES | ALTER TABLE t SET TBLPROPERTIES ('SORT_COLUMNS'='n')
      ALTER TABLE UNSET TBLPROPERTIES | ALTER TABLE t UNSET TBLPROPERTIES ('SORT_COLUMNS')
      ALTER TABLE CLUSTER BY | ALTER TABLE t CLUSTER BY (n)
      OPTIMIZE | OPTIMIZE t
      CREATE TAG | ALTER TABLE t CREATE TAG kept
      DELETE | DELETE FROM t
      RESTORE | RESTORE TABLE t TO VERSION AS OF 5
      DROP TAG | ALTER TABLE t DROP TAG kept
      VACUUM | VACUUM t RETAIN 0 HOURS
      TRUNCATE TABLE | TRUNCATE TABLE t
      CLEAN FILES | CLEAN FILES FOR TABLE t OPTIONS ('force'='true')
      """;

  private final SparkSession spark = TestSpark.fresh();

  @Test
  void eachStatementHasItsOwnName(@TempDir Path folder) throws IOException {
    Path csv = Files.writeString(folder.resolve("rows.csv"), "n,p\n7,7\n");
    SoftAssertions checks = new SoftAssertions();
    long version = 0;
    for (String line : STATEMENTS.replace("${CSV}", csv.toString()).lines().toList()) {
      String[] parts = line.split(" \\| ", 2);
      spark.sql(parts[1]);
      Row newest = spark.sql("DESCRIBE HISTORY t LIMIT 1").first();
      checks
          .assertThat(newest.getLong(0) + " " + newest.getString(2))
          .as(parts[1])
          .isEqualTo(version + " " + parts[0]);
      version = newest.getLong(0) + 1;
    }
    checks.assertAll();
  }

  @Test
  void theStoredOperationsStayThoseThatEveryReleaseActsOn(@TempDir Path folder) throws IOException {
    Path csv = Files.writeString(folder.resolve("rows.csv"), "n\n7\n");
    TestSpark.run(
        spark,
        "CREATE TABLE t (n int) USING carbyne",
        "LOAD DATA INPATH '" + csv + "' INTO TABLE t",
        "INSERT INTO t REPLACE WHERE n = 7 VALUES (7)");

    assertThat(TestSpark.table("t").log().history().commits(3))
        .map(Commit::operation)
        .containsExactly("INSERT OVERWRITE", "LOAD", "CREATE TABLE");
    assertThat(TestSpark.table("t").log().at(1).isBlindAppend()).isTrue();
    assertThat(rows(spark, "DESCRIBE HISTORY t")).noneMatch(row -> row.contains(Commit.STATEMENT));
  }

  @Test
  void aLoadThatCreatesItsTableIsALoad(@TempDir Path folder) {
    String files = folder.resolve("files").toString();
    spark.range(3).write().parquet(files);
    spark.sql(
        "LOAD DATA INPATH '"
            + files
            + "' INTO TABLE t OPTIONS ('FORMAT'='parquet', 'CREATE_TABLE'='true')");

    assertThat(rows(spark, "SELECT version, operation FROM default.t.history"))
        .containsExactly("0|LOAD DATA");
  }
}
