package io.carbyne.bundle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.testing.DocProgram;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BundleIT {
  private static final Path BUNDLE = Path.of(System.getProperty("bundle"));
  private static final int ROWS_PER_FILE = 100_000;
  private static final String ZSTD_MAGIC = "(\u00B5/\u00FD";

  @TempDir Path folder;

  @Test
  void noClassCanClashWithOneOfSparks() throws IOException {
    try (JarFile jar = new JarFile(BUNDLE.toFile())) {
      assertThat(jar.stream().map(JarEntry::getName).filter(name -> name.endsWith(".class")))
          .contains("io/carbyne/spark/CarbyneExtensions.class")
          .allMatch(name -> name.matches("(META-INF/versions/\\d+/)?io/carbyne/.*"));
    }
  }

  @Test
  @NeedsStockSpark
  void aTableLoadedFromPySparkIsStillThereAfterARestart() throws Exception {
    Path csv = Files.createDirectory(folder.resolve("csv"));
    writeVisits(csv.resolve("a.csv"), 0);
    writeVisits(csv.resolve("b.csv"), ROWS_PER_FILE);
    Path json =
        Files.writeString(folder.resolve("c.json"), "{\"id\": -7, \"town\": \"far\", \"paid\": 2}");
    // The expression keeps statistics from answering, so that executors read the files.
    String totals =
        "SELECT town, count(*), sum(id), sum(paid * 2) FROM visits GROUP BY town ORDER BY town";
    String even = "town 0|100000|9999900000|50000.0";
    String odd = "town 1|100000|10000000000|250000.0";

    try (StockSpark spark = stockSpark()) {
      assertThat(
              spark.run(
                  "CREATE TABLE visits (id bigint, town string, paid double) STORED AS carbondata"
                      + " TBLPROPERTIES ('SORT_COLUMNS'='town')",
                  "LOAD DATA INPATH '%s' INTO TABLE visits".formatted(csv),
                  totals))
          .containsExactly(even, odd);

      assertThat(
              spark.run(
                  totals,
                  "INSERT INTO visits SELECT -id, 'new', 0.5 FROM range(1, 3)",
                  "LOAD DATA INPATH '%s' INTO TABLE visits OPTIONS ('FORMAT'='json')"
                      .formatted(json),
                  "SELECT * FROM visits WHERE id IN (-7, -2, 123457) ORDER BY id",
                  "CREATE INDEX by_id ON visits (id) AS 'lookup'",
                  "CREATE INDEX by_paid ON visits (paid) AS 'bloomfilter'",
                  "CREATE INDEX words ON visits (town) AS 'lucene'",
                  "CREATE INDEX by_town ON visits (town) AS 'bitmap'",
                  "SELECT bitmap_to_array(bitmap_agg(id * 4294967296))[0] FROM visits WHERE town = 'far'",
                  "SELECT id FROM visits WHERE id = 77 OR paid = 0.5 OR TEXT_MATCH('town:fa*') ORDER BY id",
                  "DELETE FROM visits WHERE id < 0",
                  "DELETE FROM visits WHERE id % 10 = 0",
                  "UPDATE visits SET paid = paid + 1 WHERE town = 'town 1'",
                  "MERGE INTO visits v USING (SELECT id FROM range(2)) s ON v.id = s.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT (id, town, paid) VALUES (s.id, 'new', 4)",
                  totals,
                  "ALTER TABLE visits COMPACT 'MAJOR'",
                  "CLEAN FILES FOR TABLE visits OPTIONS ('force'='true')",
                  totals))
          .containsExactly(
              even,
              odd,
              "-7|far|2.0",
              "-2|new|0.5",
              "123457|town 1|1.25",
              "-30064771072",
              "-7",
              "-2",
              "-1",
              "77",
              "new|1|0|8.0",
              "town 0|80000|8000000000|40000.0",
              "town 1|99999|9999999999|449995.5",
              "new|1|0|8.0",
              "town 0|80000|8000000000|40000.0",
              "town 1|99999|9999999999|449995.5");
    }
  }

  /**
   * A scan passes over an index that cannot be loaded, so right answers do not show that one works.
   */
  @Test
  @NeedsStockSpark
  void zstdAndEveryKindOfIndexWorkBesideOlderLibraries() throws Exception {
    String oldProtobuf = System.getProperty("old.protobuf");
    List<String> settings =
        List.of(
            "spark.sql.extensions=" + StockSpark.EXTENSIONS,
            "spark.driver.extraClassPath=" + oldProtobuf,
            "spark.executor.extraClassPath=" + oldProtobuf,
            // So that every shuffle uses Spark's own, older RoaringBitmap.
            "spark.shuffle.minNumPartitionsToHighlyCompress=1");
    try (StockSpark spark = stockSpark()) {
      List<String> lines =
          spark.run(
              List.of(BUNDLE),
              settings,
              "CREATE TABLE t USING carbyne AS SELECT id a, id b, id % 50 c, if(id < 60, concat(id, repeat(' and so on', 5)), NULL) s FROM range(0, 33000, 1, 1)",
              "SELECT sum(length(s)) FROM (SELECT /*+ REPARTITION(3) */ * FROM t)",
              "SELECT reflect('com.google.protobuf.CodedOutputStream', 'computeRawVarint32Size', 300)",
              "CREATE INDEX by_a ON t (a) AS 'lookup'",
              "CREATE INDEX by_b ON t (b) AS 'bloomfilter'",
              "CREATE INDEX by_c ON t (c) AS 'bitmap'",
              "CREATE INDEX words ON t (s) AS 'lucene'",
              "EXPLAIN SELECT * FROM t WHERE a = 7",
              "EXPLAIN SELECT * FROM t WHERE b = 7",
              "EXPLAIN SELECT * FROM t WHERE c = 7",
              "EXPLAIN SELECT * FROM t WHERE TEXT_MATCH('s:7')");
      assertThat(lines).startsWith("3110", "2");
      assertThat(String.join("\n", lines))
          .contains("uses: by_a", "uses: by_b", "uses: by_c", "uses: words")
          .doesNotContain("cannot be");
    }
    try (Stream<Path> files = Files.walk(folder.resolve("warehouse/t"))) {
      Path data =
          files.filter(file -> file.toString().endsWith("-0.carbyne")).findAny().orElseThrow();
      assertThat(Files.readString(data, ISO_8859_1).contains(ZSTD_MAGIC)).isTrue();
    }
  }

  /** Spark's shells and its Thrift server have Hive support unless they are told otherwise. */
  @Test
  @NeedsStockSpark
  void theDialectHoldsWithHiveSupport() throws Exception {
    List<String> settings =
        List.of(
            "spark.sql.extensions=" + StockSpark.EXTENSIONS,
            "spark.sql.catalogImplementation=hive",
            "spark.master=local[1]");

    try (StockSpark spark = stockSpark()) {
      assertThat(
              spark.run(
                  List.of(BUNDLE),
                  settings,
                  "CREATE TABLE t (n int) PARTITIONED BY (p int) STORED AS carbondata",
                  "INSERT INTO t VALUES (1, 1), (2, 2), (3, 3), (4, 4)",
                  "WITH s AS (SELECT 10, 1) INSERT OVERWRITE t SELECT * FROM s",
                  "spark.sql('SELECT 20, 2').write.insertInto('t', overwrite=True)",
                  "ALTER TABLE t DROP PARTITION (p = 4)",
                  "UPDATE t SET n = 30 WHERE p = 3",
                  "SELECT n FROM t ORDER BY n",
                  "SELECT n FROM table_changes('t', 5) ORDER BY n",
                  "INSERT INTO t REPLACE WHERE true SELECT 5, 5",
                  "SELECT n FROM t",
                  "spark.range(2).write.format('carbondata').option('SORT_COLUMNS', 'id').saveAsTable('u')",
                  "SHOW TBLPROPERTIES u ('SORT_COLUMNS')",
                  "spark.sql('SELECT string(7) id, 1 a').write.option('mergeSchema', True).insertInto('u')",
                  "spark.sql('SELECT 8L id, 2 b').writeTo('u').option('mergeSchema', True).append()",
                  "spark.sql('SELECT 1L id, 3 a').write.format('carbyne').option('replaceWhere', 'id < 5').saveAsTable('u', mode='overwrite')",
                  "MERGE WITH SCHEMA EVOLUTION INTO u USING (SELECT 8L id, 4 c) s ON u.id = s.id WHEN MATCHED THEN UPDATE SET c = s.c",
                  "SELECT * FROM u VERSION AS OF 4 ORDER BY id"))
          .containsExactly(
              "10",
              "20",
              "30",
              "3",
              "30",
              "5",
              "SORT_COLUMNS|id",
              "1|3|None|None",
              "7|1|None|None",
              "8|None|2|4");
    }
  }

  @Test
  @NeedsStockSpark
  void thePythonExamplesOfTheDocsRun() throws Exception {
    try (StockSpark spark = stockSpark()) {
      assertThat(
              spark.run(
                  List.of(BUNDLE),
                  List.of("spark.sql.extensions=" + StockSpark.EXTENSIONS, "spark.master=local[1]"),
                  "# Three rows\ndf = spark.sql('SELECT id, id % 2 AS day FROM range(3)')",
                  "# sql.md\n" + new DocProgram("sql.md", folder).code("python"),
                  "CREATE TABLE hot LIKE t",
                  "# The same as a stream\nrows = spark.readStream.table('t')",
                  "# streams.md\n" + new DocProgram("streams.md", folder).code("python"),
                  "# Until both have caught up\nfor stream in spark.streams.active: stream.processAllAvailable(); stream.stop()",
                  "SELECT count(*) FROM hot",
                  "SELECT count(*) FROM carbyne.`%s/t`".formatted(folder)))
          .containsExactly("3", "6");
    }
  }

  private StockSpark stockSpark() throws IOException {
    return new StockSpark(Path.of(System.getProperty("stock.spark")), BUNDLE, folder);
  }

  private static void writeVisits(Path file, int firstId) throws IOException {
    StringBuilder text = new StringBuilder("id,town,paid\n");
    IntStream.range(firstId, firstId + ROWS_PER_FILE)
        .forEach(id -> text.append("%s,town %s,%s.25\n".formatted(id, id % 2, id % 2)));
    Files.writeString(file, text);
  }

  /** So no version of them on the engine's class path, however old, can be reached. */
  @Test
  void noClassNamesALibraryByItsUsualPackage() throws IOException {
    Pattern usual = Pattern.compile("org/roaringbitmap/|com/google/protobuf/|org/antlr/");
    try (JarFile jar = new JarFile(BUNDLE.toFile())) {
      List<JarEntry> classes =
          jar.stream().filter(entry -> entry.getName().endsWith(".class")).toList();
      for (JarEntry entry : classes) {
        String bytes = new String(jar.getInputStream(entry).readAllBytes(), ISO_8859_1);
        assertThat(usual.matcher(bytes).find()).as(entry.getName()).isFalse();
      }
      for (String library : List.of("roaringbitmap", "protobuf", "antlr")) {
        assertThat(classes)
            .anyMatch(entry -> entry.getName().startsWith("io/carbyne/shaded/" + library));
      }
    }
  }
}
