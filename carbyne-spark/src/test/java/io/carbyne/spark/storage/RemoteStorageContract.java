package io.carbyne.spark.storage;

import static io.carbyne.spark.testing.TestSpark.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.file.DataFileReader;
import io.carbyne.format.storage.Storage;
import io.carbyne.hadoop.testing.Proxy;
import io.carbyne.spark.catalyst.stream.AtomicCheckpoints;
import io.carbyne.spark.table.Locations;
import io.carbyne.spark.testing.SqlScript;
import io.carbyne.spark.testing.TestSpark;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds on every storage that Hadoop reaches. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class RemoteStorageContract {
  SparkSession spark;
  String warehouse;

  /** A folder of the running server. */
  abstract String root();

  abstract Map<String, String> settings();

  /** What the root is reached through. */
  abstract Proxy proxy();

  /** A pattern of the request that publishes a file whose path holds this pattern. */
  abstract String creationOf(String path);

  @BeforeEach
  void startSession() {
    warehouse = root() + "/a b%3A" + UUID.randomUUID();
    spark = session();
  }

  SparkSession session() {
    return TestSpark.restarted(
        builder -> {
          settings().forEach(builder::config);
          return builder.config("spark.sql.warehouse.dir", warehouse);
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"first-table.slt", "segments.slt", "changes.slt"})
  void theScriptsHold(String script) throws IOException {
    new SqlScript(spark, Map.of("DATA", TestSpark.resource("acceptance/data").toString()))
        .run(TestSpark.resource("acceptance/" + script));
  }

  @Test
  void tasksReadATableThatAnotherSessionWrote() {
    TestSpark.run(
        spark,
        "CREATE DATABASE d",
        "CREATE TABLE d.t USING carbyne AS SELECT id, sha1(string(id)) AS s FROM range(300000)");
    SparkSession later = session();
    assertThat(rows(later, "SELECT sum(hash(id, s)) FROM d.t"))
        .isEqualTo(rows(later, "SELECT sum(hash(id, sha1(string(id)))) FROM range(300000)"));
    later.sql("DROP DATABASE d CASCADE");
    assertThat(Locations.open(warehouse).list("")).isEmpty();
  }

  @Test
  void ofManyWhoCreateOnePathExactlyOneWins() {
    Storage storage = Locations.open(warehouse);
    List<Integer> winners =
        together(8, i -> storage.createIfAbsent("log/1", new byte[] {(byte) i}) ? i : -1).stream()
            .filter(i -> i >= 0)
            .toList();
    assertThat(winners).hasSize(1);
    assertThat(storage.read("log/1")).containsExactly(winners.get(0));
    assertThat(storage.list("log")).containsExactly("1");
  }

  /** A batch that runs again writes its state again, and may not have the same rows. */
  @Test
  void aStreamsStateFileIsReplacedWholeOrNotAtAll() throws IOException {
    org.apache.hadoop.fs.Path file = new org.apache.hadoop.fs.Path(warehouse, "state/1.delta");
    AtomicCheckpoints files =
        new AtomicCheckpoints(file.getParent(), spark.sessionState().newHadoopConf());
    for (int attempt = 1; attempt <= 3; attempt++) {
      try (var out = files.createAtomic(file, true)) {
        out.write(attempt);
        if (attempt == 3) {
          out.cancel();
        }
      }
    }
    assertThat(Locations.open(warehouse).read("state/1.delta")).containsExactly(2);
    assertThat(Locations.open(warehouse).list("state")).containsExactly("1.delta");
  }

  @Test
  void aStreamWithStateFollowsAFolderThroughARestart() {
    Storage landing = Locations.open(warehouse + "-landing");
    TestSpark.run(
        spark,
        "SET spark.sql.shuffle.partitions = 1",
        "CREATE TABLE t (n int) USING carbyne",
        "CREATE TABLE files (n int) TBLPROPERTIES ('streaming'='source', 'format'='csv', 'path'='%s')"
            .formatted(landing.location()));
    for (int n = 1; n <= 2; n++) {
      landing.createIfAbsent("sub/" + n + ".csv", ("n\n" + n).getBytes(UTF_8));
      spark.sql(
          "CREATE STREAM s ON TABLE t STMPROPERTIES ('trigger'='AvailableNow') AS SELECT a.n FROM files a JOIN files b ON b.n = a.n + 1");
      await()
          .atMost(Duration.ofMinutes(2))
          .pollInSameThread()
          .until(() -> !rows(spark, "SHOW STREAMS ON TABLE t").get(0).contains("RUNNING"));
      assertThat(rows(spark, "SHOW STREAMS ON TABLE t").get(0)).contains("STOPPED");
    }
    spark.sql("DROP STREAM s");
    assertThat(rows(spark, "SELECT n FROM t")).containsExactly("1");
  }

  @Test
  void eightWritersAtOnceAllCommit() {
    spark.sql("CREATE TABLE t (n int) USING carbyne");
    together(8, i -> spark.newSession().sql("INSERT INTO t VALUES (" + i + ")"));
    assertThat(rows(spark, "SELECT count(*), sum(n) FROM t")).containsExactly("8|28");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void aStatementWhoseCommitHearsNoReplySucceedsOnce(int lostReplies) {
    for (String statement :
        List.of("CREATE TABLE t (n int) USING carbyne", "INSERT INTO t VALUES (1), (2)")) {
      proxy().loseReplies(creationOf("_log/0"), lostReplies);
      spark.sql(statement);
      assertThat(proxy().repliesLeftToLose()).isLessThan(lostReplies);
    }
    proxy().loseReplies("", 0);
    assertThat(rows(session(), "SELECT n FROM t")).containsExactlyInAnyOrder("1", "2");
    assertThat(Locations.open(warehouse).list("t/_log"))
        .filteredOn(name -> name.startsWith("0"))
        .hasSize(2);
  }

  @Test
  void anExternalTableWhoseNameHearsNoReplyStays() {
    proxy().loseReplies(creationOf("e\\.link"), 1);
    spark.sql("CREATE TABLE e USING carbyne LOCATION '" + warehouse + "-e' AS SELECT 2 AS n");
    assertThat(proxy().repliesLeftToLose()).isZero();
    assertThat(rows(session(), "SELECT n FROM e")).containsExactly("2");
  }

  @Test
  void aFileOfAKnownLengthThatIsMissingOrShortSaysSo() {
    Storage storage = Locations.open(warehouse);
    storage.createIfAbsent("short", new byte[5]);
    assertThatThrownBy(() -> DataFileReader.open(storage.open("none", 100)))
        .isInstanceOfSatisfying(
            CarbyneException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.NOT_FOUND));
    assertThatThrownBy(() -> DataFileReader.open(storage.open("short", 100)))
        .isInstanceOf(CarbyneException.class)
        .hasMessageContaining("short");
  }

  @Test
  void absenceIsToldApartFromFailure() {
    Storage storage = Locations.open(warehouse);
    storage.createIfAbsent("folder/file", new byte[1]);
    assertThat(storage.exists("folder/file/below")).isFalse();
    assertThat(storage.list("none")).isEmpty();
    assertThat(storage.list("folder/file")).isEmpty();
    assertThatThrownBy(() -> storage.open("none"))
        .isInstanceOfSatisfying(
            CarbyneException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.NOT_FOUND));
    assertThatThrownBy(() -> storage.read("folder/../../other")).hasMessageContaining("outside");
    storage.child("folder/file").deleteIfEmpty();
    storage.child("folder").deleteIfEmpty();
    assertThat(storage.exists("folder/file")).isTrue();
  }

  private static <T> List<T> together(int count, IntFunction<T> work) {
    ExecutorService threads = Executors.newFixedThreadPool(count);
    try {
      List<CompletableFuture<T>> results =
          IntStream.range(0, count)
              .mapToObj(i -> CompletableFuture.supplyAsync(() -> work.apply(i), threads))
              .toList();
      return results.stream().map(CompletableFuture::join).toList();
    } finally {
      threads.shutdown();
    }
  }
}
