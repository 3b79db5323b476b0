package io.carbyne.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.carbyne.core.catalog.TableDrop;
import io.carbyne.spark.testing.TestSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Streams from folders that go wrong. */
class NamedStreamTest {
  private static final String STREAM =
      "CREATE STREAM s ON TABLE sink STMPROPERTIES ('interval'='50 milliseconds') AS SELECT * FROM ";

  private final SparkSession spark = TestSpark.fresh();
  @TempDir Path folder;

  @BeforeEach
  void createSink() {
    spark.sql("CREATE TABLE sink (id int) USING carbyne");
  }

  @AfterEach
  void dropStream() {
    spark.sql("DROP STREAM IF EXISTS s");
  }

  private void source(String name, String path) {
    spark.sql(
        "CREATE OR REPLACE TABLE %s (id int) TBLPROPERTIES ('streaming'='source', 'format'='json', 'path'='%s')"
            .formatted(name, path));
  }

  /** The source skips a name that starts with a dot, so it never sees half a file. */
  private void arrive(String name, String text) throws IOException {
    Files.move(Files.writeString(folder.resolve("." + name), text), folder.resolve(name));
  }

  private String awaitStream(String text) {
    return await()
        .atMost(Duration.ofMinutes(2))
        .pollInSameThread()
        .until(() -> TestSpark.rows(spark, "SHOW STREAMS").get(0), row -> row.contains(text));
  }

  @Test
  void noErrorQuotesASecret() throws IOException {
    spark.conf().set("test.place", folder.resolve("hush").toString());
    source("missing", "{{conf:test.place}}");
    assertThatThrownBy(() -> spark.sql(STREAM + "missing"))
        .hasMessageContaining("***")
        .hasMessageNotContaining("hush")
        .hasNoCause();

    spark.conf().set("test.place", folder.toString());
    arrive("1.json", "{\"id\": \"one\"}");
    spark.sql(STREAM + "missing");
    assertThat(awaitStream("FAILED")).contains("***/1.json").doesNotContain(folder.toString());
  }

  @Test
  void aStreamResumesNeitherFromAnotherSourceNorIntoAnotherTable() throws IOException {
    source("first", folder.resolve("mistaken").toString());
    source("first", folder.toString());
    source("second", folder.toString());
    arrive("1.json", "{\"id\": 1}");
    spark.sql(STREAM + "first");
    awaitStream("sink|1|");
    spark.sql("STOP STREAMS ON TABLE sink");
    assertThatThrownBy(() -> spark.sql(STREAM + "second"))
        .hasMessageContaining("DROP STREAM first");

    spark.sql(STREAM + "first");
    TestSpark.run(spark, "DROP TABLE sink", "CREATE TABLE sink (id int) USING carbyne");
    arrive("2.json", "{\"id\": 2}");
    awaitStream("FAILED");
    assertThat(TestSpark.rows(spark, "SELECT * FROM sink")).isEmpty();

    // As on S3, this dropped table stays in its folder.
    new TableDrop(TestSpark.table("sink").storage()).drop();
    awaitStream("FAILED");
    spark.sql("DROP STREAM s");
    assertThat(TestSpark.rows(spark, "SHOW STREAMS")).isEmpty();
  }
}
