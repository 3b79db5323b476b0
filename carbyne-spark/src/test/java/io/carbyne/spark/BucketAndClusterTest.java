package io.carbyne.spark;

import static io.carbyne.spark.testing.TestSpark.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.meta.Bucketing;
import io.carbyne.core.meta.DataFile;
import io.carbyne.core.testing.TestTables;
import io.carbyne.core.txn.Table;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.type.Value;
import io.carbyne.spark.testing.TestSpark;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Joins of bucketed tables, against the same joins of plain rows, and writes to clustered tables.
 */
class BucketAndClusterTest {
  private static final String BY_SPARK = "/*+ MERGE(r, e) */";
  private static final Pattern TABLE = Pattern.compile("\\bt_(\\w+)");

  private final SparkSession spark = TestSpark.fresh();

  /** Makes the table t_NAME and the view v_NAME of the same rows. */
  private void create(String name, String layout, String key) {
    spark.sql(
        "CREATE TEMPORARY VIEW v_%s AS SELECT if(id %% 17 = 3, NULL, %s) AS k, concat('s', id %% 3) AS s, id %% 2 AS day, id AS n FROM range(12000)"
            .formatted(name, key));
    spark.sql("CREATE TABLE t_%1$s USING carbyne %2$s AS FROM v_%1$s".formatted(name, layout));
  }

  private void check(boolean shuffles, String query) {
    check(List.of("", BY_SPARK), shuffles, query);
  }

  private void check(List<String> hints, boolean shuffles, String query) {
    List<String> expected =
        sorted(spark.sql(TABLE.matcher(query.formatted("")).replaceAll("v_$1")));
    for (String hint : hints) {
      Dataset<Row> result = spark.sql(query.formatted(hint));
      assertThat(sorted(result)).as(query, hint).isEqualTo(expected);
      assertThat(result.queryExecution().toRdd().toDebugString().contains("Shuffled"))
          .as(() -> result.queryExecution().executedPlan().toString())
          .isEqualTo(shuffles);
    }
  }

  private static List<String> sorted(Dataset<Row> result) {
    return result.collectAsList().stream().map(Row::toString).sorted().toList();
  }

  @Test
  void joinsOfLikeBucketsNeedNoShuffle() {
    // Tables this small would otherwise be broadcast.
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
    create("a", "CLUSTERED BY (k) INTO 4 BUCKETS", "id % 9000");
    create("b", "PARTITIONED BY (day, bucket(4, k))", "id + 8000");
    create("odd", "CLUSTERED BY (k) INTO 3 BUCKETS", "id");
    create("ints", "CLUSTERED BY (k) INTO 4 BUCKETS", "int(id)");
    create("c", "CLUSTERED BY (k, s) INTO 4 BUCKETS", "id % 9000");
    create("d", "CLUSTERED BY (k, s) INTO 4 BUCKETS", "id");
    create("swapped", "CLUSTERED BY (s, k) INTO 4 BUCKETS", "id");
    create("twice", "CLUSTERED BY (k) INTO 8 BUCKETS", "id");
    // Most of this table's buckets are empty.
    create("sparse", "CLUSTERED BY (k) INTO 4 BUCKETS", "if(id < 3, 8500L, NULL)");
    create("alike", "CLUSTERED BY (k) INTO 4 BUCKETS", "-1L");
    spark.sql("DELETE FROM t_b WHERE n % 5 = 0");
    spark.sql("INSERT INTO t_b SELECT * FROM v_b WHERE n % 5 = 0");

    String pairs = "SELECT %s l.k, l.n, r.k, r.n FROM ";
    check(false, pairs + "t_a l JOIN t_b r ON l.k = r.k");
    check(false, pairs + "t_a l FULL JOIN t_b r ON l.k = r.k AND l.day = r.day");
    check(false, pairs + "t_sparse l FULL JOIN t_a r ON l.k = r.k AND l.n < r.n");
    check(false, "SELECT %s l.n FROM t_a l ANTI JOIN t_b r ON l.k = r.k");
    check(false, pairs + "t_c l LEFT JOIN t_d r ON l.s = r.s AND l.k = r.k");
    check(false, pairs + "t_a l JOIN t_b r ON l.k = r.k LEFT JOIN t_a e ON e.k = r.k");
    check(List.of(""), false, pairs + "t_a l RIGHT JOIN t_twice r ON l.k = r.k");
    check(List.of(BY_SPARK), true, pairs + "t_a l RIGHT JOIN t_twice r ON l.k = r.k");
    check(true, pairs + "t_a l FULL JOIN t_odd r ON l.k = r.k");
    check(true, pairs + "t_a l FULL JOIN t_ints r ON l.k = r.k");
    check(true, pairs + "t_c l FULL JOIN t_swapped r ON l.s = r.s AND l.k = r.k");
    check(true, pairs + "t_c l FULL JOIN t_d r ON l.k = r.k");
    check(true, pairs + "t_a l FULL JOIN t_b r ON l.k = r.n");

    // Spark imposes a join's buckets on every scan beneath it, though that may have more, or fill
    // more.
    String nested =
        "SELECT %%s l.n, r.n, e.n FROM %1$s l LEFT JOIN"
            + " (SELECT /*+ MERGE(y) */ x.n FROM %2$s x JOIN %2$s y ON x.k = y.k AND x.n = y.n) e ON e.n = l.n"
            + " LEFT JOIN t_alike r ON l.k = r.k AND l.n = r.n";
    List<String> aroundBroadcast = List.of("/*+ MERGE(r), BROADCAST(e) */");
    check(aroundBroadcast, true, nested.formatted("t_a", "t_twice"));
    // Here the upper join's sides would be grouped by their own joins.
    String paired =
        "(SELECT /*+ MERGE(y) */ x.k, x.n FROM %1$s x JOIN %1$s y ON x.k = y.k AND x.n = y.n)";
    check(
        aroundBroadcast,
        true,
        "SELECT %s l.n, r.n, e.n FROM "
            + paired.formatted("t_alike")
            + " l LEFT JOIN "
            + paired.formatted("t_twice")
            + " e ON e.n = l.n LEFT JOIN "
            + paired.formatted("t_alike")
            + " r ON l.k = r.k AND l.n = r.n");

    // A broadcast join's keys leave the grouped scans one bucket, and then none.
    for (String keys : List.of("e.n = 8500", "e.n = 11000")) {
      check(
          List.of("/*+ MERGE(r), BROADCAST(e) */"),
          false,
          pairs + "t_a l JOIN t_b r ON l.k = r.k JOIN v_odd e ON e.k = l.k WHERE " + keys);
    }

    String totals =
        "SELECT l.s, count(*), sum(r.n) FROM %1$s_a l JOIN %1$s_b r ON l.k = r.k GROUP BY 1 ORDER BY 1";
    assertThat(rows(spark, totals.formatted("t"))).isEqualTo(rows(spark, totals.formatted("v")));
  }

  @Test
  void aRowsBucketIsTheDocumentedHash() {
    spark.sql(
        "CREATE TABLE t USING carbyne CLUSTERED BY (k, s) INTO 7 BUCKETS AS SELECT int(id - 50) AS k, if(id % 9 = 1, NULL, repeat('é', id % 40)) AS s FROM range(100)");
    Table table = TestSpark.table("t");
    Map<Integer, Integer> stored =
        table.liveFiles(table.snapshot().liveSegments().get(0)).stream()
            .collect(Collectors.toMap(Bucketing::bucketOf, DataFile::rowCount));
    assertThat(rows(spark, "SELECT pmod(xxhash64(bigint(k), s), 7), count(*) FROM t GROUP BY 1"))
        .containsExactlyInAnyOrderElementsOf(
            stored.entrySet().stream()
                .map(bucket -> bucket.getKey() + "|" + bucket.getValue())
                .toList());
  }

  @Test
  void eachTaskOfALoadGetsANarrowRangeOfEveryColumn() {
    spark.sql(
        "CREATE TABLE t USING carbyne CLUSTER BY (a, b) TBLPROPERTIES ('GLOBAL_SORT_PARTITIONS'='9') AS SELECT hash(id) AS a, string(hash(id, 1)) AS b FROM range(0, 9000, 1, 5)");
    Table table = TestSpark.table("t");
    assertThat(TestTables.scan(table).pruning().files()).isEqualTo(9);
    assertThat(
            TestTables.scan(table)
                .where(Filter.in(1, List.of(Value.of(5)), false))
                .pruning()
                .filesRead())
        .isEqualTo(3);
    assertThat(
            TestTables.scan(table)
                .where(Filter.in(2, List.of(Value.of("5")), false))
                .pruning()
                .filesRead())
        .isEqualTo(3);
    assertThat(
            rows(spark, "FROM t EXCEPT ALL SELECT hash(id), string(hash(id, 1)) FROM range(9000)"))
        .isEmpty();
    assertThat(rows(spark, "SELECT count(*) FROM t")).containsExactly("9000");
  }

  @Test
  void dataFramesClusterAndBucket(@TempDir Path folder) throws Exception {
    Dataset<Row> data = spark.sql("SELECT id AS a, -id AS b FROM range(10)");
    for (int write = 0; write < 2; write++) {
      data.write().format("carbyne").clusterBy("a", "b").mode("append").saveAsTable("clustered");
      data.write()
          .format("carbyne")
          .bucketBy(2, "a")
          .sortBy("b")
          .mode("overwrite")
          .saveAsTable("bucketed");
      data.write().format("carbyne").bucketBy(2, "a").mode("append").saveAsTable("bucketed");
      data.write().format("carbyne").clusterBy("b").mode("append").save(folder.toString());
    }
    data.writeTo("second").using("carbyne").clusterBy("b", "a").create();

    assertThat(rows(spark, "SHOW TBLPROPERTIES clustered")).contains("CLUSTER_COLUMNS|a,b");
    assertThat(rows(spark, "SHOW TBLPROPERTIES second")).contains("CLUSTER_COLUMNS|b,a");
    assertThat(rows(spark, "SHOW TBLPROPERTIES bucketed"))
        .contains("BUCKET_NUMBER|2", "BUCKET_COLUMNS|a", "SORT_COLUMNS|b");
    assertThat(TestTables.open(folder).snapshot().liveSegments())
        .hasSize(2)
        .allSatisfy(segment -> assertThat(segment.clusteredBy()).containsExactly(2));
    assertThatThrownBy(
            () ->
                data.write()
                    .format("carbyne")
                    .clusterBy("a")
                    .mode("append")
                    .save(folder.toString()))
        .hasMessageContaining("CLUSTER_COLUMNS=b");
    for (String table : List.of("clustered", "bucketed")) {
      List<String> properties = rows(spark, "SHOW TBLPROPERTIES " + table);
      String statement = rows(spark, "SHOW CREATE TABLE " + table).get(0);

      spark.sql("DROP TABLE " + table);
      spark.sql(statement);
      assertThat(rows(spark, "SHOW TBLPROPERTIES " + table)).isEqualTo(properties);
    }
  }
}
