package io.carbyne.spark.storage;

import static io.carbyne.spark.testing.TestSpark.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.log.TableFolder;
import io.carbyne.core.maintain.Cleaner;
import io.carbyne.core.maintain.Verifier;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.testing.TestTables;
import io.carbyne.core.txn.Segments;
import io.carbyne.core.txn.Table;
import io.carbyne.format.storage.PendingFile;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.storage.Upload;
import io.carbyne.hadoop.testing.Minio;
import io.carbyne.hadoop.testing.Proxy;
import io.carbyne.hadoop.testing.Traffic;
import io.carbyne.spark.table.Locations;
import io.carbyne.spark.testing.TestSpark;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

@EnabledIfSystemProperty(named = "minio", matches = ".+", disabledReason = Minio.SKIPPED)
class S3Test extends RemoteStorageContract {
  private Minio server;

  @BeforeAll
  void start(@TempDir Path folder) throws Exception {
    server = new Minio(System.getProperty("minio"), folder);
  }

  @AfterAll
  void stop() throws IOException {
    server.close();
  }

  @Override
  Proxy proxy() {
    return server.proxy();
  }

  @Override
  String creationOf(String folder) {
    return "^PUT \\S*/" + folder;
  }

  @Override
  String root() {
    return Minio.BUCKET;
  }

  @Override
  Map<String, String> settings() {
    Map<String, String> settings = new HashMap<>(server.settings());
    settings.put("fs.s3a.retry.interval", "10ms");
    settings.put("fs.s3.impl", "org.apache.hadoop.fs.s3a.S3AFileSystem");
    return settings;
  }

  @Test
  void aRenameNeverCopiesData() {
    TestSpark.run(
        spark,
        "CREATE TABLE t USING carbyne AS SELECT 1 AS n",
        "CREATE TABLE e USING carbyne LOCATION '" + warehouse + "-e' AS SELECT 2 AS n",
        "ALTER TABLE e RENAME TO f");
    assertThatThrownBy(() -> spark.sql("ALTER TABLE t RENAME TO u")).hasMessageContaining("copy");
    assertThat(rows(spark, "SELECT * FROM t, f")).containsExactly("1|2");
  }

  @Test
  void aSessionReadsWithItsOwnKeysWhateverIsCached() {
    spark.sql("CREATE TABLE t USING carbyne AS SELECT 1 AS n");
    String count = "SELECT count(*) FROM carbyne.`" + warehouse + "/t`";
    assertThat(rows(spark, count)).containsExactly("1");

    spark.conf().set("fs.s3a.secret.key", "mistyped");
    assertThatThrownBy(() -> rows(spark, count)).hasMessageContaining("AccessDenied");
    assertThat(rows(session(), count)).containsExactly("1");
  }

  @Test
  void aWarehouseOnAnotherSchemeOfS3aIsWritten() {
    warehouse = warehouse.replace("s3a:", "s3:");
    TestSpark.run(
        session(), "CREATE TABLE t USING carbyne AS SELECT 1 AS n", "INSERT INTO t VALUES 2");
    assertThat(rows(session(), "SELECT sum(n) FROM t")).containsExactly("3");
  }

  @Test
  void aScanTakesFewRequestsAndALookUpFewBytes() {
    String source =
        "SELECT id, id * 7919 % 1000003 AS k, sha1(string(id)) AS s FROM range(0, 1000000, 1, 1)";
    spark.sql("CREATE TABLE t USING carbyne AS " + source);
    String all = "SELECT sum(hash(id, k, s)) FROM %s";
    rows(spark, all.formatted("t"));

    Traffic scan = agreeing(all, source);
    // There are 96 pages.
    assertThat(scan.count(Traffic.Kind.GET)).isLessThan(40);
    assertThat(scan.bytesReceived()).isLessThan(size("t") * 11 / 10);
    assertThat(agreeing("SELECT * FROM %s WHERE k = 500000", source).bytesReceived())
        .isLessThan(scan.bytesReceived() / 4);
    assertThat(agreeing("SELECT * FROM %s WHERE id = 500000", source).bytesReceived())
        .isLessThan(scan.bytesReceived() / 10);
  }

  @Test
  void aQueryFindsItsTableInFewRequests() {
    spark.sql("CREATE TABLE t USING carbyne AS SELECT 1 AS n");
    String count = "SELECT count(*) FROM %s";
    agreeing(count, "SELECT 1");
    // Spark looks again as it runs a query, unless that follows at once.
    assertThat(requests(count.formatted("t"))).hasSizeLessThanOrEqualTo(4);
    Table other = new Tables().at(Locations.open(warehouse).child("t"));
    IntStream.range(0, 55).forEach(i -> other.commit("LABEL", draft -> draft.takeLabel("l" + i)));
    spark.sql("INSERT INTO t VALUES (2)");
    agreeing(count, "VALUES 1, 2");
    assertThat(requests(count.formatted("t"))).hasSizeLessThanOrEqualTo(4);
    assertThat(requests("INSERT INTO t VALUES (3)")).hasSizeLessThanOrEqualTo(8);
    Dataset<Row> earlier = spark.sql(count.formatted("t"));
    spark.sql("INSERT INTO t VALUES (4)");
    assertThat(earlier.collectAsList()).containsExactly(RowFactory.create(4L));
    Table cold = new Tables().at(other.storage());
    assertThat(proxy().count(cold::snapshot).requests())
        .as("the hint, its checkpoint and a listing")
        .hasSize(3);
    other.snapshot();
    assertThat(proxy().count(other::snapshot).requests()).hasSize(2);
    Dataset<Row> overtaken = spark.sql(count.formatted("t"));
    new Segments(other).truncate();
    assertThat(overtaken.collectAsList()).containsExactly(RowFactory.create(0L));
  }

  @Test
  void aReaderTellsATableFromAnotherThatHasReachedTheSameVersion() {
    Storage folder = Locations.open(warehouse).child("t");
    Table reader = new Tables().at(folder);
    Table writer = new Tables().at(folder);
    for (int round = 0; round < 2; round++) {
      Snapshot created = writer.create(TableDefinition.of(TestTables.IDS));
      assertThat(List.of(reader.snapshot(), reader.snapshot())).containsOnly(created);
      writer.drop();
    }
  }

  private List<?> requests(String statement) {
    return proxy().count(() -> spark.sql(statement).collectAsList()).requests();
  }

  @Test
  void aDroppedTableStaysInItsFolderAndTheNextOneGetsAnother() {
    TestSpark.run(spark, "CREATE TABLE t USING carbyne AS SELECT 1 AS n", "DROP TABLE t");
    String id = spark.sql("SHOW DROPPED TABLES").first().getAs("id");
    assertThat(rows(spark, "SHOW TABLES")).isEmpty();
    spark.sql("CREATE TABLE t USING carbyne AS SELECT 2 AS n");
    assertThat(rows(spark, "SELECT * FROM t")).containsExactly("2");
    SparkSession other = session();
    assertThat(rows(other, "SHOW TABLES")).containsExactly("default|t|false");
    TestSpark.run(other, "DROP TABLE t", "UNDROP TABLE t WITH ID '" + id + "'");
    assertThat(rows(spark, "SELECT * FROM t")).containsExactly("1");
    TestSpark.run(other, "DROP TABLE t PURGE", "UNDROP TABLE t");
    assertThat(rows(spark, "SELECT * FROM t")).containsExactly("2");
    TestSpark.run(other, "DROP TABLE t", "DROP TABLE t PURGE");
    assertThat(Locations.open(warehouse).list("")).isEmpty();
  }

  @Test
  void aLookUpByIndexFetchesItsRowsAndNotTheirPages() {
    String source =
        "SELECT id % 32003 AS k, xxhash64(id) AS a, string(abs(hash(id))) AS b FROM range(0, 640000, 1, 2)";
    TestSpark.run(
        spark,
        "CREATE TABLE t USING carbyne AS " + source,
        "CREATE INDEX i ON t (k) AS 'lookup'",
        "DELETE FROM t WHERE a = xxhash64(7L)");
    String left = source + " WHERE id <> 7";
    assertThat(agreeing("SELECT * FROM %s WHERE k = 7 ORDER BY a", left).bytesReceived())
        .isLessThan(size("t") / 10);
  }

  @Test
  void aRepeatedScanOfManyFilesFetchesNoDataWithTheCache(@TempDir Path cache) {
    String source = "SELECT id, id % 20 AS p, xxhash64(id) AS a FROM range(0, 100000, 1, 1)";
    spark.conf().set("fs.carbyne.cache.dir", cache.toString());
    TestSpark.run(
        spark,
        "CREATE TABLE t USING carbyne PARTITIONED BY (p) AS " + source,
        "DELETE FROM t WHERE id % 7 = 0");
    String query = "SELECT sum(hash(id, p, a)) FROM %s";
    agreeing(query, source + " WHERE id % 7 <> 0");
    assertThat(agreeing(query, source + " WHERE id % 7 <> 0").requests())
        .isNotEmpty()
        .noneMatch(request -> request.contains("/data/"));
  }

  @Test
  void cleanUpAbortsOnlyTheUploadsOfWritesThatCannotCommit() throws IOException {
    spark.conf().set("fs.s3a.multipart.size", "5M");
    spark.sql("CREATE TABLE t USING carbyne AS SELECT 1 AS n");
    Storage table = Locations.open(warehouse).child("t");
    String begunNow = TableFolder.newWriteFolder(0) + "/file";
    String begunLater = TableFolder.newWriteFolder(100) + "/file";
    List<PendingFile> uploads =
        Stream.of(begunNow, begunLater, "foreign").map(table::beginIfAbsent).toList();
    for (PendingFile upload : uploads) {
      upload.write(new byte[6 << 20]);
    }
    spark.sql("CLEAN FILES FOR TABLE t");
    spark.sql("CLEAN FILES FOR TABLE t OPTIONS ('force'='true')");
    assertThat(table.uploads()).hasSize(3);
    Cleaner.clean(
        new Tables().at(table),
        Tasks.IN_THREAD,
        new CleanOptions(false, false, Optional.of(Duration.ZERO)));
    assertThat(table.uploads()).map(Upload::path).containsExactlyInAnyOrder(begunLater, "foreign");
    spark.sql("DROP TABLE t PURGE");
    assertThat(table.uploads()).map(Upload::path).containsExactly("foreign");
    for (PendingFile upload : uploads) {
      upload.discard();
    }
  }

  private Traffic agreeing(String query, String source) {
    List<String> expected = rows(spark, query.formatted("(" + source + ")"));
    return proxy().count(() -> assertThat(rows(spark, query.formatted("t"))).isEqualTo(expected));
  }

  private long size(String name) {
    return Verifier.verify(new Tables().at(Locations.open(warehouse).child(name))).bytes();
  }
}
