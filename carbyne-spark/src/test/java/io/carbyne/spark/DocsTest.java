package io.carbyne.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.spark.testing.TestSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs the examples of the docs. A block under a path is a file. A block of SQL is run, and a table
 * straight under it is its last result. A line there may say what its error names instead, or a
 * block of text give parts of its plan between dots.
 */
class DocsTest {
  private static final Pattern EXAMPLE =
      Pattern.compile(
          "`/data/(?<path>[^`]+)`:\n```\\w+\n(?<content>[^`]*)```"
              + "|```sql\n(?<sql>(?s:.*?))```\n(The error names (?<error>.*)"
              + "|```text\n(?<plan>[^`]*)```|(?<table>(\\|.*\n)*))");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "../README.md",
        "aggregates.md",
        "audiences.md",
        "carbondata.md",
        "cdc.md",
        "changes.md",
        "getting-started.md",
        "indexes.md",
        "inspecting.md",
        "keys.md",
        "loading.md",
        "maintenance.md",
        "operating.md",
        "parquet.md",
        "sql.md",
        "tuning.md",
        "undo.md"
      })
  void examplesGiveWhatTheyShow(String page, @TempDir Path data) throws IOException {
    SparkSession spark = TestSpark.fresh();
    String text = Files.readString(Path.of("..", "docs", page));
    int blocks = 0;
    for (Matcher example = EXAMPLE.matcher(text); example.find(); ) {
      if (example.group("path") != null) {
        Path file = data.resolve(example.group("path"));
        Files.createDirectories(file.getParent());
        Files.writeString(file, example.group("content"));
      } else {
        check(spark, example.group("sql").replace("/data/", data + "/"), example);
        blocks++;
      }
    }
    assertThat(blocks).isPositive().isEqualTo(text.split("```sql", -1).length - 1);
  }

  private static void check(SparkSession spark, String sql, Matcher example) {
    if (example.group("error") != null) {
      String[] named =
          Pattern.compile("`(.*?)`")
              .matcher(example.group("error"))
              .results()
              .map(name -> name.group(1))
              .toArray(String[]::new);
      assertThatThrownBy(() -> run(spark, sql)).hasMessageContainingAll(named);
      return;
    }
    Dataset<Row> result = run(spark, sql);
    if (example.group("plan") != null) {
      assertThat(TestSpark.rows(result).get(0))
          .containsSubsequence(
              Arrays.stream(example.group("plan").replace('\n', ' ').split("\\.{3}", 0))
                  .map(String::strip)
                  .filter(part -> !part.isEmpty())
                  .toList());
    } else if (!example.group("table").isEmpty()) {
      checkTable(result, example);
    }
  }

  private static void checkTable(Dataset<Row> result, Matcher example) {
    List<String> table =
        example
            .group("table")
            .lines()
            .map(line -> line.replaceAll("^\\| | \\|$", "").replace(" | ", "|"))
            .toList();
    assertThat(String.join("|", result.columns())).isEqualTo(table.get(0));
    assertThat(TestSpark.rows(result)).isEqualTo(table.subList(2, table.size()));
  }

  private static Dataset<Row> run(SparkSession spark, String statements) {
    return Arrays.stream(statements.split(";\n", 0))
        .map(statement -> runToEnd(spark, statement))
        .reduce((earlier, last) -> last)
        .orElseThrow();
  }

  /** A stream in an example reads what is there, and the next statement expects its rows. */
  private static Dataset<Row> runToEnd(SparkSession spark, String statement) {
    Dataset<Row> result = spark.sql(statement);
    if (statement.startsWith("CREATE STREAM")) {
      assertThat(TestSpark.awaitEnd(spark, result.first().getString(0))).contains("STOPPED");
    }
    return result;
  }
}
