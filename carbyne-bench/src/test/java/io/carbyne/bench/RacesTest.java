package io.carbyne.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.cli.console.Console;
import io.carbyne.hadoop.testing.Minio;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Each race once on tiny tables. A race succeeds only if all its contenders agree. */
class RacesTest {
  @TempDir static Path folder;

  private static String race(String... words) {
    // An earlier race may have left Delta's session as the active one.
    SparkSession.clearActiveSession();
    List<String> arguments = new ArrayList<>(List.of(words));
    arguments.addAll(List.of("--scale=0.01", "--warm-ups=0", "--rounds=1", "--dir=" + folder));
    ByteArrayOutputStream screen = new ByteArrayOutputStream();
    Console console = new Console(InputStream.nullInputStream(), screen, screen);
    int exitCode = Main.run(console, arguments.toArray(String[]::new));
    String output = screen.toString(UTF_8);
    assertThat(exitCode).as(output).isZero();
    return output;
  }

  @Test
  void allFourGiveThePublishedAnswer() {
    Path chart = folder.resolve("chart.svg");
    assertThat(race("tpch", "--queries=6", "--chart=" + chart))
        .containsPattern("Carbyne +Parquet +Iceberg +DuckDB +Ratio\nQ6( +[\\d,.]+ ms){4} ");
    assertThat(chart).content().startsWith("<svg").contains(">Q6</text>");
  }

  @Test
  void tablesAreKeptUntilTheyAreAskedForAgainOrTunedAnew() {
    String two = "--contenders=carbyne,parquet";
    assertThat(race("sorted", two)).contains("Loading Carbyne", "Loading Parquet", "Fourth sort");
    assertThat(race("sorted", two)).doesNotContain("Loading");
    assertThat(race("sorted", two, "--reload=carbyne"))
        .contains("Loading Carbyne")
        .doesNotContain("Loading Parquet");
    assertThat(race("sorted", two, "--page-rows=500")).contains("Loading Parquet");
  }

  @Test
  void aQueryOfTpcdsHasOneAnswer() {
    assertThat(race("tpcds", "--queries=30,43", "--contenders=carbyne,duckdb"))
        .contains("Q30", "Q43", "Total");
  }

  @Test
  void everyQuestionOnPageViewsHasOneAnswer() {
    assertThat(race("pageviews", "--contenders=carbyne,duckdb"))
        .containsPattern("last_views( +[\\d,.]+ ms){2}");
    assertThat(
            race(
                "pageviews",
                "--questions=top_urls,rollup,last_views",
                "--contenders=carbyne,comet,both"))
        .containsPattern("Carbyne +Comet +Both +Ratio\ntop_urls( +[\\d,.]+ ms){3} ");
  }

  @Test
  void lookUpsFindTheSameRows() {
    assertThat(race("lookup")).contains("By order", "By part");
  }

  @Test
  void theSdkAndParquetFindTheRowsThatWereWritten() {
    assertThat(race("sdk")).containsPattern("token +Carbyne .*\ntoken +parquet-java");
  }

  @Test
  void everyStoreFindsTheSameCalls() {
    assertThat(race("calls", "--segments=2"))
        .contains(
            "One number's calls",
            "Contacts' contacts",
            "20 clients",
            "A rare word",
            "times as long");
  }

  @Test
  void everyStoreFindsTheSameAudiences() {
    assertThat(race("audiences")).contains("five conditions", "audience's ids", "the index takes");
  }

  @Test
  void callsAndLogLinesReadBackAsParquetsDo() {
    assertThat(race("sizes", "--contenders=carbyne,parquet"))
        .containsPattern("all calls .*\nSize(?s:.*)all logs .*\nSize");
  }

  @Test
  void bothReadersDecodeEveryRow() {
    assertThat(race("decode")).containsPattern("lineitem( +[\\d,.]+ ms){2} ");
  }

  @Test
  void aLongHistoryIsPlannedWithNoDataFiles() {
    assertThat(race("metadata")).containsPattern("Files +960 +40,000").contains("Planning an hour");
  }

  @Test
  void clusteredAndSortedTablesAgree() {
    assertThat(race("clustering")).contains("Pages read, by ticket", "Time, by url");
  }

  @Test
  void aWideTableAndANarrowOneAgree() {
    assertThat(race("wide")).contains("A query in Spark", "The scan alone");
  }

  @Test
  void lookUpsFindEveryLoadWhileTablesAreMergedAndCleaned() {
    assertThat(race("day", "--tables=2", "--seconds=10"))
        .contains("Open files")
        .containsPattern("(?m)^ +10 ");
  }

  @Test
  void lookUpsFindTheLoadsThatAreKeptWhileOlderOnesAreDeleted() {
    assertThat(race("day", "--tables=2", "--seconds=10", "--keep=2"))
        .contains("Open files")
        .containsPattern("(?m)^ +10 ");
  }

  @Test
  void aSortedLoadReportsItsThroughput() {
    assertThat(race("load", "--sorted")).containsPattern("MB/s per core( +[\\d.]+){4} ");
  }

  @Test
  @EnabledIfSystemProperty(named = "minio", matches = ".+", disabledReason = Minio.SKIPPED)
  void aCommitOfOneRowTakesFourPutsAndAllAgreeOnS3() {
    assertThat(
            race(
                "requests",
                "--only=statements,lookup,cache",
                "--minio=" + System.getProperty("minio")))
        .containsPattern("GET +HEAD +LIST +PUT")
        .containsPattern("INSERT one row( +\\d+){3} +4 ")
        .containsPattern("Carbyne +Parquet +Iceberg +Ratio\nA cold look-up")
        .containsPattern("Cached +Local +Ratio\nEvery column");
  }

  @Test
  void allThreeChangeTheSameRows() {
    assertThat(race("changes", "--only=delete,update"))
        .containsPattern("Carbyne +Iceberg +Delta +Ratio\nDelete 1%.*\nUpdate 1%");
    assertThat(race("changes", "--only=scan", "--contenders=carbyne"))
        .contains("Q6, 1% deleted", "Carbyne alone");
  }

  @Test
  void aggregatesAgreeWithAndWithoutAPreAggregate() {
    assertThat(race("aggregates", "--contenders=carbyne,parquet", "--questions=q1,stored"))
        .contains("Q1, pre-aggregated");
    assertThat(race("aggregates", "--questions=orders", "--gain=3,18"))
        .contains("each order", "Q18")
        .doesNotContain("Q3");
    assertThat(race("aggregates", "--deletes")).contains("25 groups, double sum");
  }

  @Test
  void allFourHaveTheSameRowsAfterUpserts() {
    assertThat(race("upserts", "--batches=3", "--batch-rows=20000"))
        .contains("iceberg", "delta", "Scan: paimon", "Scan: a fresh copy");
  }

  @Test
  void eightWritersNeverRunAgain() {
    assertThat(race("writers", "--seconds=2")).containsPattern("each writer: .*; runs again: 0\n");
  }
}
