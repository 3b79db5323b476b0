package io.carbyne.spark;

import static io.carbyne.spark.testing.TestSpark.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.SortScope;
import io.carbyne.core.txn.Table;
import io.carbyne.format.CarbyneException;
import io.carbyne.spark.testing.TestSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class LoadTest {
  private static final int ROWS = 300_000;
  @TempDir static Path folder;

  /** Large enough for several tasks, with a quoted line break in every row. */
  private static Path large;

  private final SparkSession spark = TestSpark.fresh();

  @BeforeAll
  static void writeLargeFile() throws IOException {
    Stream<String> lines =
        IntStream.range(0, ROWS)
            .mapToObj(
                i ->
                    "%s,%s,\"row %s\n1,2,\"\"%s\"\"\""
                        .formatted(
                            i * 7919L % ROWS, i % 50, i, new UUID(i * 0x9E3779B97F4A7C15L, i)));
    large =
        Files.write(
            folder.resolve("large.csv"), Stream.concat(Stream.of("k,p,note"), lines).toList());
  }

  @ParameterizedTest
  @EnumSource(SortScope.class)
  void eachScopeSortsAsFarAsItSays(SortScope scope) {
    spark.sql(
        "CREATE TABLE t (k int, note string) USING carbyne TBLPROPERTIES ('SORT_COLUMNS'='k')");
    assertThat(load(large, "'SORT_SCOPE'='" + scope + "'")).startsWith("0|" + ROWS + "|0|0");
    List<long[]> files = keysByFile();
    assertThat(files).hasSize(2);
    assertThat(files.stream().allMatch(LoadTest::isSorted)).isEqualTo(scope != SortScope.NO_SORT);
    long[] all =
        files.stream()
            .sorted(Comparator.comparingLong(keys -> keys[0]))
            .flatMapToLong(Arrays::stream)
            .toArray();
    assertThat(isSorted(all)).isEqualTo(scope == SortScope.GLOBAL_SORT);
    assertThat(
            rows(spark, "SELECT count(DISTINCT k), count_if(note LIKE 'row %\n1,2,\"%\"') FROM t"))
        .containsExactly(ROWS + "|" + ROWS);
  }

  @Test
  void filesComeOutNearTheirTargetSize() {
    spark.sql(
        "CREATE TABLE t (k int, note string) USING carbyne TBLPROPERTIES ('TABLE_BLOCKSIZE'='1')");
    spark.sql("INSERT INTO t SELECT int(id), sha1(string(id)) FROM range(0, 300000, 1, 1)");
    List<DataFile> files = files();
    assertThat(files).hasSizeGreaterThan(3);
    assertThat(files.subList(0, files.size() - 1))
        .allSatisfy(file -> assertThat(file.length()).isBetween(700_000L, 1_500_000L));
  }

  @Test
  void aPartitionIsWrittenByOneTask() {
    spark.sql("CREATE TABLE t (k int, note string) PARTITIONED BY (p int) STORED AS carbondata");
    load(large, "'FORMAT'='csv'");
    assertThat(files()).hasSize(50);
    assertThat(rows(spark, "SELECT count(*) FROM t WHERE p = 7")).containsExactly("6000");
  }

  @Test
  void badRecordsCountOnceThoughAGlobalSortReadsTwice() throws IOException {
    Path bad =
        Files.writeString(folder.resolve("bad.csv"), "Monthly report\nk,note\n\n=1+1,x\n5,y\n");
    spark.sql(
        "CREATE TABLE t (k int, note string) USING carbyne TBLPROPERTIES ('SORT_COLUMNS'='k', 'SORT_SCOPE'='GLOBAL_SORT')");
    String result =
        load(
            large + "," + bad,
            "'BAD_RECORDS_ACTION'='REDIRECT', 'BAD_RECORD_PATH'='" + folder + "/rejects'");
    assertThat(result).startsWith("0|" + (ROWS + 1) + "|1|2");
    assertThat(TestSpark.files(folder.resolve("rejects")))
        .singleElement()
        .satisfies(
            file ->
                assertThat(Files.readAllLines(file))
                    .hasSize(2)
                    .last()
                    .asString()
                    .contains("\"'=1+1\""));
  }

  @Test
  void aFailedLoadLeavesTheTableAsItWas() throws IOException {
    byte[] whole = Files.readAllBytes(TestSpark.resource("acceptance/data/bills/clean.csv.gz"));
    Path cut = Files.write(folder.resolve("cut.csv.gz"), Arrays.copyOf(whole, whole.length - 4));
    TestSpark.run(spark, "CREATE TABLE t (id int) USING carbyne", "INSERT INTO t VALUES (1)");
    List<Path> before = TestSpark.files(TestSpark.warehouse().resolve("t"));
    assertThatThrownBy(() -> spark.sql("LOAD DATA INPATH '" + cut + "' OVERWRITE INTO TABLE t"))
        .isInstanceOf(CarbyneException.class)
        .hasMessageContaining("cut.csv.gz");
    assertThat(TestSpark.files(TestSpark.warehouse().resolve("t"))).isEqualTo(before);
    assertThat(rows(spark, "SELECT * FROM t")).containsExactly("1");
  }

  @Test
  void aFileThatIsEmptyOrAllBadOverwritesNothing() throws IOException {
    Path empty = Files.createFile(folder.resolve("empty.csv"));
    TestSpark.run(spark, "CREATE TABLE t (id int) USING carbyne", "INSERT INTO t VALUES (1)");
    assertThatThrownBy(() -> spark.sql("LOAD DATA INPATH '" + empty + "' OVERWRITE INTO TABLE t"))
        .hasMessageContainingAll("empty.csv", "TRUNCATE");
    Path packed = folder.resolve("empty.csv.gz");
    new GZIPOutputStream(Files.newOutputStream(packed)).close();
    assertThatThrownBy(() -> spark.sql("LOAD DATA INPATH '" + packed + "' OVERWRITE INTO TABLE t"))
        .hasMessageContainingAll("no bytes", "TRUNCATE");
    Path bad = Files.writeString(folder.resolve("all-bad.csv"), "id\none\ntwo\n");
    assertThatThrownBy(
            () ->
                spark.sql(
                    "LOAD DATA INPATH '"
                        + bad
                        + "' OVERWRITE INTO TABLE t OPTIONS ('BAD_RECORDS_ACTION'='IGNORE')"))
        .hasMessageContainingAll("Every record", "nothing was overwritten");
    assertThat(load(empty, "'FORMAT'='csv'")).startsWith("NULL|0|");
    assertThat(rows(spark, "SELECT * FROM t")).containsExactly("1");
  }

  @Test
  void optionsMayHoldQuotesAndBackslashes() throws IOException {
    Path file = Files.writeString(folder.resolve("quoted.txt"), "1\001'a\001\\'b'\n");
    spark.sql("CREATE TABLE t (k int, note string) USING carbyne");
    load(file, "'QUOTECHAR'='\\'', \"ESCAPECHAR\"=\"\\\" , 'DELIMITER'='\\001', header=false");
    assertThat(rows(spark, "SELECT * FROM t")).containsExactly("1|a\001'b");
  }

  @ParameterizedTest
  @CsvSource({
    "_delta_log/00000000000000000000.json, delta",
    ".hoodie/hoodie.properties, hudi",
    "metadata/v1.metadata.json, iceberg",
    "manifest/manifest-list-0, paimon",
    "_spark_metadata/0, parquet"
  })
  void anotherFormatsTableIsRefusedFromAboveAndFromInside(
      String marker, String source, @TempDir Path lake) throws IOException {
    Path table = lake.resolve("db/sales");
    Path file = write(table.resolve("day=1/rows.csv"), "id\n1\n");
    write(table.resolve(marker), "");
    spark.sql("CREATE TABLE t (id int) USING carbyne");

    for (Object path : List.of(lake, table, file.getParent(), file, lake + "/*/*/day=*/*.csv")) {
      assertThatThrownBy(() -> load(path, "'FORMAT'='csv'"))
          .hasMessageContaining("USING %s OPTIONS (path 'file:%s')", source, table);
    }
  }

  @Test
  void foldersSupplyWhatTextFilesLack(@TempDir Path in) throws IOException {
    write(in.resolve("metadata/day=2024-03-01/a.csv"), "id\n1\n");
    write(in.resolve("metadata/day=2024-03-01/b.csv"), "day,id\n2024-03-09,2\n");
    write(in.resolve("bare/day=2024-03-03/c.csv"), "3\n");
    write(in.resolve("json/day=2024-03-04/d.json"), "{\"id\":4}");
    write(in.resolve("json/day=__HIVE_DEFAULT_PARTITION__/e.json"), "{\"id\":5}");
    write(in.resolve("odd/day=soon/f.csv"), "id\n6\n");
    spark.sql("CREATE TABLE t (day date, id int) USING carbyne");

    load(in.resolve("metadata"), "'DATEFORMAT'='yyyy-M-d'");
    load(in.resolve("bare"), "'HEADER'='false'");
    assertThat(load(in.resolve("json"), "'DATEFORMAT'='dd/MM/yyyy'")).endsWith("|NULL");
    assertThatThrownBy(() -> load(in.resolve("odd"), "'FORMAT'='csv'"))
        .hasMessageContaining("day=soon");

    assertThat(rows(spark, "SELECT id, day FROM t ORDER BY id"))
        .containsExactly("1|2024-03-01", "2|2024-03-09", "3|2024-03-03", "4|2024-03-04", "5|NULL");
  }

  @Test
  void suffixesNameTheFormatUnlessTheyDisagree(@TempDir Path in) throws IOException {
    spark.sql("SELECT 1 AS id").write().orc(in + "/orc");
    write(in.resolve("text/a.NDJSON"), "{\"id\":2}");
    write(in.resolve("text/b.txt"), "{\"id\":3}");
    write(in.resolve("text/c.json._COPYING_"), "{\"id\":4}");

    spark.sql(
        "LOAD DATA INPATH '%s/orc' INTO TABLE t OPTIONS ('CREATE_TABLE'='true')".formatted(in));
    assertThatThrownBy(() -> load(in + "/text", "'LABEL'='x'"))
        .hasMessageContainingAll("a.NDJSON is JSON", "b.txt is CSV", "FORMAT");
    assertThatThrownBy(() -> load(in + "/text/a*", "'DELIMITER'=';'"))
        .hasMessageContaining("DELIMITER does not apply to JSON");
    load(in + "/text", "'FORMAT'='json'");

    assertThat(rows(spark, "SELECT * FROM t ORDER BY id")).containsExactly("1", "2", "3");
  }

  @Test
  void carbonDatasSettingsGiveWayToMoreParticularOnes(@TempDir Path in) throws IOException {
    Path file = write(in.resolve("rows.csv"), "day,tags\n01/03/2024,a#b\nsoon,c\n");
    TestSpark.run(
        spark,
        "CREATE TABLE t (day date, tags array<string>) USING carbyne",
        "SET carbon.date.format = dd/MM/yyyy",
        "SET carbon.complex.delimiter.level.1 = #",
        "SET carbon.load.global.sort.partitions = 0",
        "SET carbon.bad.records.action = IGNORE");
    assertThat(load(file, "'LABEL'='a'")).startsWith("0|1|1|");
    spark.sql("SET carbon.options.dateformat = MM/dd/yyyy");
    spark.sql("SET carbon.options.bad.records.logger.enable = true");
    assertThatThrownBy(() -> load(file, "'LABEL'='b'")).hasMessageContaining("BAD_RECORD_PATH");
    spark.conf().set("carbon.badRecords.location", in + "/log");
    assertThat(load(file, "'BAD_RECORDS_ACTION'='FORCE'")).startsWith("1|2|1|");

    assertThat(rows(spark, "SELECT day, size(tags) FROM t"))
        .containsExactlyInAnyOrder("2024-03-01|2", "2024-01-03|2", "NULL|1");
    assertThat(TestSpark.files(in.resolve("log")))
        .singleElement()
        .satisfies(log -> assertThat(log).content(UTF_8).contains("soon"));
  }

  private static Path write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  private String load(Object paths, String options) {
    return rows(spark, "LOAD DATA INPATH '%s' INTO TABLE t OPTIONS (%s)".formatted(paths, options))
        .get(0);
  }

  private static List<DataFile> files() {
    Table table = TestSpark.table("t");
    return table.liveFiles(table.snapshot().liveSegments().get(0));
  }

  /** A scan gives the files' rows one file after another. */
  private List<long[]> keysByFile() {
    Iterator<Row> rows = spark.sql("SELECT k FROM t").collectAsList().iterator();
    return files().stream()
        .map(
            file ->
                LongStream.generate(() -> rows.next().getInt(0)).limit(file.rowCount()).toArray())
        .toList();
  }

  private static boolean isSorted(long[] keys) {
    return IntStream.range(1, keys.length).allMatch(i -> keys[i - 1] <= keys[i]);
  }

  @Test
  void aQuoteThatIsNeverClosedLoadsNoFileAtAll() throws IOException {
    Path notes = Files.createDirectory(folder.resolve("notes"));
    Files.writeString(notes.resolve("good.csv"), "id,note\n1,x\n");
    Files.writeString(notes.resolve("open.csv"), "id,note\n2,y\n3,\"z\n4,w\n");
    spark.sql("CREATE TABLE t (id int, note string) USING carbyne");

    assertThatThrownBy(() -> spark.sql("LOAD DATA INPATH '" + notes + "' INTO TABLE t"))
        .hasMessageContainingAll("open.csv", "never closed");
    assertThat(rows(spark, "SELECT * FROM t")).isEmpty();
  }

  @Test
  void filesWithNoRecordsOverwriteNothing(@TempDir Path files) throws IOException {
    spark.sql("CREATE TABLE kept USING carbyne AS SELECT 1 AS id");
    String load = "LOAD DATA INPATH '%s' OVERWRITE INTO TABLE kept";
    Path header = Files.writeString(files.resolve("header.csv"), "id\n\n");
    Path blank = Files.writeString(files.resolve("blank.json"), "\n\n");
    for (Path file : List.of(header, blank)) {
      assertThatThrownBy(() -> spark.sql(load.formatted(file)))
          .hasMessageContainingAll("no records", "TRUNCATE");
    }
    for (String json : List.of("// ids\n{\"id\": 1}", "[{\"id\": 1} // one\n]")) {
      Path commented = Files.writeString(files.resolve("commented.json"), json);
      assertThatThrownBy(() -> spark.sql(load.formatted(commented)))
          .hasMessageContaining("JSON has no comments");
    }
    assertThat(TestSpark.rows(spark, "SELECT * FROM kept")).containsExactly("1");
  }
}
