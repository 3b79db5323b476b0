package io.carbyne.spark;

import static io.carbyne.spark.testing.TestSpark.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.carbyne.core.meta.StreamMark;
import io.carbyne.spark.testing.TestSpark;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A stream of files takes what a load of its folder would, and each file once. */
class FolderStreamTest {
  private final SparkSession spark = TestSpark.fresh();
  private String name = "s";

  @TempDir Path folder;

  @AfterEach
  void dropStream() {
    spark.sql("DROP STREAM IF EXISTS " + name);
  }

  private void create(String columns, String format, String more) {
    spark.sql("CREATE TABLE s_sink (%s) USING carbyne".formatted(columns));
    source(columns, format, folder, more);
  }

  private void source(String columns, String format, Path path, String more) {
    spark.sql(
        "CREATE OR REPLACE TABLE s_source (%s) TBLPROPERTIES ('streaming'='source', 'format'='%s', 'path'='%s'%s)"
            .formatted(columns, format, path, more));
  }

  private Path write(String file, String text) throws IOException {
    Path path = folder.resolve(file);
    Files.createDirectories(path.getParent());
    return Files.writeString(path, text);
  }

  private static void age(Path file, int days) throws IOException {
    Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(days))));
  }

  /** Runs the stream until it has read what is there or has failed, and gives its last state. */
  private String run() {
    spark.sql(
        "CREATE STREAM %1$s ON TABLE %1$s_sink STMPROPERTIES ('trigger'='AvailableNow') AS SELECT * FROM %1$s_source"
            .formatted(name));
    return await()
        .atMost(Duration.ofMinutes(2))
        .pollInSameThread()
        .until(
            () -> rows(spark, "SHOW STREAMS ON TABLE " + name + "_sink").get(0),
            row -> !row.contains("|RUNNING|"));
  }

  private List<String> drain() {
    assertThat(run()).contains("|STOPPED|");
    return rows(spark, "SELECT * FROM " + name + "_sink");
  }

  /** As if the driver had died between the table's commit and its own. */
  private void forgetSparksLastCommit() {
    io.carbyne.core.txn.Table sink = TestSpark.table(name + "_sink");
    StreamMark mark = sink.snapshot().streams().get(name);
    sink.storage().delete(mark.checkpoint() + "/commits/" + mark.last().number());
  }

  @Test
  void everyFileIsReadByItsHeaderWhateverItsAgeOrDepth() throws IOException {
    create("first string, last string", "csv", "");
    Path today = write("today.csv", "first,last\nAda,Lovelace\n");
    write("later.csv", "");
    assertThat(drain()).containsExactly("Ada|Lovelace");

    age(write("old.csv", "last,first\nTuring,Alan\n"), 30);
    write("a/b c/deep:1.csv", "People\n\nLAST;First\nHopper;Grace\n");
    write("later.csv", "first,last\nEdgar,Codd\n");
    write("_hidden.csv", "first,last\nNo,One\n");
    Files.move(today, Files.createDirectory(folder.resolve("done")).resolve("today.csv"));
    assertThat(drain())
        .containsExactlyInAnyOrder("Ada|Lovelace", "Alan|Turing", "Grace|Hopper", "Edgar|Codd");
  }

  @Test
  void aFileThatFailedMayBeCorrectedOrTakenAwayButOneThatWasReadMayNotChange() throws IOException {
    create("id int, name string", "csv", "");
    age(write("1.csv", "id,nmae\n1,a\n"), 1);
    Path bad = write("2.csv", "id,name\ntwo,b\n");
    assertThat(run()).contains("FAILED", "1.csv", "name");

    Path first = write("1.csv", "id,name\n1,a\n");
    Files.delete(bad);
    assertThat(drain()).containsExactly("1|a");
    write("2.csv", "id,name\n2,b\n");
    assertThat(drain()).containsExactlyInAnyOrder("1|a", "2|b");

    Files.writeString(first, "3,c\n", StandardOpenOption.APPEND);
    assertThat(run()).contains("FAILED", "1.csv has changed");
    source("id int, name string", "csv", folder, ", 'ignoreChangedFiles'='true'");
    assertThat(drain()).hasSize(2);
  }

  @Test
  void badJsonIsRedirectedOnceThroughAReplayAndAMisspeltKeyFails() throws IOException {
    Path rejects = folder.resolve("rejects");
    create(
        "id int",
        "json",
        ", 'bad_records_action'='redirect', 'bad_record_path'='%s'".formatted(rejects));
    write("1.json", "[{\"id\": 1},\n {\"id\": \"two\"}]");
    drain();
    forgetSparksLastCommit();
    assertThat(drain()).containsExactly("1");
    assertThat(TestSpark.files(rejects))
        .singleElement(InstanceOfAssertFactories.PATH)
        .content()
        .containsOnlyOnce("1.json");

    source("id int, name string", "json", folder, "");
    spark.sql("ALTER TABLE s_sink ADD COLUMNS (name string)");
    write("2.json", "{\"id\": 2, \"nmae\": \"b\"}");
    assertThat(run()).contains("FAILED", "2.json", "nmae");
  }

  @Test
  void parquetFilesAreMatchedByNameWhicheverShareABatch() throws IOException {
    create("id int, name string, day int", "parquet", ", 'bad_records_action'='ignore'");
    parquet("day=1", "SELECT 'a' AS name, 1 AS id");
    parquet("day=2", "SELECT * FROM VALUES (2L, 'b'), (9999999999L, 'c') AS t(id, name)");
    drain();
    parquet("day=3", "SELECT 3 AS id");
    assertThat(drain()).containsExactlyInAnyOrder("1|a|1", "2|b|2", "3|NULL|3");

    source("id int, nmae string, day int", "parquet", folder, "");
    parquet("day=4", "SELECT 4 AS id, 'd' AS name");
    assertThat(run()).contains("FAILED", "column nmae is missing");
    source("id int, other string, day int", "parquet", folder, "");
    assertThat(run()).contains("FAILED", "no column other");
  }

  private void parquet(String subfolder, String query) {
    spark.sql(query).coalesce(1).write().parquet(folder.resolve(subfolder).toString());
  }

  @Test
  void onlyWhatAFileSinkHasCommittedIsRead(@TempDir Path checkpoint) throws Exception {
    spark.sql("CREATE TABLE origin USING carbyne AS SELECT 1 AS id");
    spark
        .readStream()
        .table("origin")
        .writeStream()
        .format("json")
        .trigger(Trigger.AvailableNow())
        .option("checkpointLocation", checkpoint.toString())
        .start(folder.toString())
        .awaitTermination();
    write("part-of-a-failed-task.json", "{\"id\": 2}");
    create("id int", "json", "");
    assertThat(drain()).containsExactly("1");
  }

  @Test
  void optionsChooseTheFilesOfAnyFormatAndRemoveThoseThatWereRead() throws IOException {
    spark.conf().set("spark.sql.streaming.fileSource.cleaner.numThreads", 0);
    spark.conf().set("spark.sql.streaming.fileSource.log.compactInterval", 2);
    create(
        "id int",
        "text",
        ", 'record_format'='csv', 'pathGlobFilter'='*.txt', 'recursiveFileLookup'='false', 'maxFilesPerTrigger'='1', 'cleanSource'='delete'");
    for (int id = 1; id <= 3; id++) {
      age(write(id + ".txt", id + "\n"), 100 - 30 * id);
    }
    write("4.log", "4\n");
    write("sub/5.txt", "5\n");
    assertThat(drain()).containsExactlyInAnyOrder("1", "2", "3");
    assertThat(TestSpark.files(folder))
        .map(file -> file.getFileName().toString())
        .containsExactly("3.txt", "4.log", "5.txt");
  }

  @Test
  void whatWouldGoWrongIsRefusedAtTheStart() throws IOException {
    create("id int", "csv", ", 'maxFilesPerTriger'='1'");
    assertThatThrownBy(this::run).hasMessageContaining("Did you mean 'maxFilesPerTrigger'");
    source("id int", "json", folder, ", 'sep'=';'");
    assertThatThrownBy(this::run).hasMessageContaining("does not apply to JSON");
    source("id int", "json", folder.resolve("mistyped"), "");
    assertThatThrownBy(this::run).hasMessageContaining("no folder");
    write("delta/_delta_log/00000000000000000000.json", "{}");
    source("id int", "parquet", folder.resolve("delta"), "");
    assertThatThrownBy(this::run).hasMessageContaining("a Delta table");

    source("id int", "json", write("a/1.json", "{\"id\": 1}").getParent(), "");
    drain();
    source("id int", "json", write("b/1.json", "{\"id\": 1}").getParent(), "");
    assertThatThrownBy(this::run).hasMessageContainingAll("another folder", "DROP STREAM");
  }

  private void openReleased(String stream) throws IOException {
    name = stream;
    FileUtils.copyDirectory(
        Path.of("src/test/fixtures/0.1.0/streams").toFile(), TestSpark.warehouse().toFile());
    for (Path file : TestSpark.files(TestSpark.warehouse())) {
      if (file.getParent().endsWith("sources/0")) {
        Files.writeString(
            file, Files.readString(file).replace("${LANDING}", folder.toUri().toString()));
      }
    }
    spark.conf().set("test.landing", folder.toString());
  }

  /** It read the first two files, and passed over the old one and the subfolder. */
  @Test
  void aJsonStreamOfTheFirstReleaseResumesAndTakesWhatItMissed() throws IOException {
    openReleased("json");
    write("json/a b.json", "{\"id\": 1}");
    write("json/b.json", "{\"id\": 2}");
    age(write("json/old.json", "{\"id\": 3}"), 30);
    write("json/sub/c.json", "{\"id\": 4}");
    forgetSparksLastCommit();

    spark
        .conf()
        .set(
            "test.landing",
            write("copy/json/b.json", "{\"id\": 2}").getParent().getParent().toString());
    assertThatThrownBy(this::run).hasMessageContaining("another folder");
    spark.conf().set("test.landing", folder.toString());
    assertThat(drain()).containsExactlyInAnyOrder("1", "2", "3", "4");
  }

  /** Spark's reader expected no header, took a backslash as the escape, and read the folders. */
  @Test
  void aCsvStreamOfTheFirstReleaseKeepsReadingItsKindOfFile() throws IOException {
    openReleased("csv");
    write("csv/day=1/a.csv", "1;\"a\\\"b\"\n");
    drain();
    write("csv/day=2/a.csv", "2;\"c\\\"d\"\n");
    assertThat(drain()).containsExactlyInAnyOrder("1|a\"b|1", "2|c\"d|2");
  }

  @Test
  void aRenamedOrMovedFileIsReadOnce() throws IOException {
    create("id int", "csv", "");
    write("sub/a.csv", "id\n1\n");
    Path unfinished = write("b.csv.tmp", "id\n2\n");
    Path first = write("day=1/c.csv", "id\n3\n");
    assertThat(drain()).containsExactlyInAnyOrder("1", "3");

    Files.move(unfinished, folder.resolve("b.csv"));
    Files.move(folder.resolve("sub"), Files.createDirectory(folder.resolve("done")).resolve("sub"));
    Files.setLastModifiedTime(write("day=2/c.csv", "id\n4\n"), Files.getLastModifiedTime(first));
    Files.delete(first);
    assertThat(drain()).containsExactlyInAnyOrder("1", "2", "3", "4");
  }

  @Test
  void whatSparksReadersWouldIgnoreIsRefused() throws IOException {
    create("id int, name string", "text", ", 'wholetxt'='true'");
    assertThatThrownBy(this::run).hasMessageContaining("Did you mean 'wholetext'");
    source("id int, name string", "xml", folder, ", 'rowTag'='x', 'bad_records_action'='ignore'");
    assertThatThrownBy(this::run).hasMessageContaining("does not apply");

    source("id int, name string", "xml", folder, ", 'rowTag'='x'");
    String stream = "CREATE STREAM s ON TABLE s_sink AS SELECT ";
    assertThatThrownBy(() -> spark.sql(stream + "* FROM s_source WITH ('a'='b')"))
        .hasMessageContaining("TBLPROPERTIES");
    assertThatThrownBy(() -> spark.sql(stream + "name, id FROM s_source"))
        .hasMessageContaining("another order");
    write("1.xml", "<r><x><id>1</id><name>a</name></x></r>");
    Path misspelt = write("2.xml", "<r><x><id>2</id><nmae>b</nmae></x></r>");
    assertThat(run()).contains("FAILED", "2.xml", "nmae");
    Files.delete(misspelt);
    assertThat(drain()).containsExactly("1|a");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "text"})
  void eachLoadAndSourceReadsItsOwnEndpoint(String format) throws IOException {
    for (String who : List.of("a", "b")) {
      spark
          .sql("SELECT '%s' AS value".formatted(who))
          .write()
          .format(format)
          .save(folder + "/" + who + "/files");
    }
    String mount = "fs.viewfs.mounttable.%s.link./d".formatted(format);
    String path = "viewfs://%s/d/files".formatted(format);
    spark.sql("CREATE TABLE s_sink (value string) USING carbyne");
    spark.sql(
        "CREATE TABLE s_source (value string) TBLPROPERTIES ('streaming'='source', 'format'='%s', 'path'='%s', '%s'='file://%s/a')"
            .formatted(format, path, mount, folder));
    assertThat(drain()).containsExactly("a");
    // Hadoop's cache would answer if the stream had left its mount there.
    assertThatThrownBy(() -> FileSystem.get(URI.create(path), new Configuration()))
        .isInstanceOf(IOException.class);

    if (!format.equals("text")) {
      spark.conf().set(mount, "file://" + folder + "/b");
      spark.sql("LOAD DATA INPATH '%s' INTO TABLE s_sink".formatted(path));
      assertThat(rows(spark, "SELECT * FROM s_sink")).containsExactlyInAnyOrder("a", "b");
    }
  }
}
