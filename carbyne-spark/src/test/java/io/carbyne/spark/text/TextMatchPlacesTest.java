package io.carbyne.spark.text;

import static io.carbyne.spark.testing.TestSpark.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.spark.testing.TestSpark;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A text search stands wherever a condition can. In the queries, {@code #} is that condition. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TextMatchPlacesTest {
  private static final String ROWS =
      "SELECT * FROM VALUES (1, 'red fox', array('a')), (2, 'blue', array('b')), (3, 'red', NULL), (4, NULL, array('a')) AS v(id, note, tags)";
  private static final String SEARCH = "TEXT_MATCH('note:red')";
  private static final String PLAIN = "((note LIKE 'red%') IS TRUE)";

  private final SparkSession spark = TestSpark.fresh();

  @BeforeAll
  void load() {
    TestSpark.run(
        spark,
        "CREATE TABLE notes USING carbyne AS " + ROWS,
        "CREATE INDEX words ON notes (note) AS 'lucene'",
        "CREATE TEMPORARY VIEW plain AS " + ROWS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count_if(#), count_if(NOT #), bool_or(# AND id > 1), sum(if(# OR id = 2, id, 0)) FROM @",
        "SELECT id % 2, count(*) FILTER (WHERE #), count(DISTINCT NOT #) FROM @ GROUP BY 1",
        "SELECT NOT #, count(*) FROM @ GROUP BY NOT #",
        "SELECT # AS hit, count(*) FROM @ GROUP BY ALL",
        "SELECT #, count(*) FROM @ GROUP BY ROLLUP (#)",
        "SELECT id % 2 FROM @ GROUP BY 1 HAVING count_if(#) > 1",
        "SELECT min(note) AS note FROM @ GROUP BY id > 1 HAVING bool_or(#)",
        "SELECT id % 2 FROM @ GROUP BY 1 ORDER BY count_if(#) DESC LIMIT 1",
        "SELECT id FROM @ ORDER BY NOT #, id DESC LIMIT 1",
        "SELECT id, count_if(#) OVER (ORDER BY id), rank() OVER (PARTITION BY # ORDER BY id) FROM @",
        "SELECT id, nullif(#, false), # BETWEEN true AND true, exists(tags, t -> # AND t = 'a') FROM @",
        "SELECT id FROM @ WHERE CASE WHEN NOT # THEN id ELSE -id END > 1",
        "SELECT id FROM @ WHERE (# OR id = 2) = (id > 1)",
        "SELECT count_if(NOT hit) FROM (SELECT # AS hit FROM @)",
        "SELECT r.id, n.id FROM range(5) r LEFT JOIN @ n ON r.id = n.id AND NOT #",
        "SELECT id FROM range(5) r WHERE EXISTS (SELECT 1 FROM @ n WHERE n.id = r.id AND #)",
        "SELECT (SELECT count_if(#) FROM @)",
        "WITH some AS (SELECT * FROM @ WHERE id > 1) SELECT id FROM some WHERE #",
        "SELECT id, tag FROM @ LATERAL VIEW explode(array(#, NOT #)) AS tag",
        "SELECT id FROM @ WHERE if(NOT array_contains(tags, 'a'), id, 0) > 1"
      })
  void aQueryGivesWhatAPlainConditionDoes(String query) {
    assertThat(rows(spark, query.replace("@", "notes").replace("#", SEARCH)))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(
            rows(spark, query.replace("@", "plain").replace("#", PLAIN)));
  }

  @Test
  void aDataFrameSearchesAColumnThatItNoLongerSelects() {
    assertThat(rows(spark.table("notes").select("id").where(SEARCH))).containsOnly("1", "3");
  }

  @Test
  void changesTakeItInConditionsAndValues() {
    for (String statement :
        List.of(
            "CREATE TABLE changed USING carbyne AS SELECT id, note, false AS hit FROM notes",
            "UPDATE changed SET hit = NOT # WHERE if(NOT #, id, 0) <> 2",
            "MERGE INTO changed c USING (SELECT * FROM range(4)) r ON c.id = r.id AND (# OR c.id = 2) WHEN MATCHED AND NOT # THEN UPDATE SET id = -c.id",
            "DELETE FROM changed WHERE CASE WHEN # AND id > 1 THEN 1 ELSE id END = 1 AND id > 1")) {
      spark.sql(statement.replace("#", SEARCH));
    }
    assertThat(rows(spark, "SELECT id, hit FROM changed"))
        .containsExactlyInAnyOrder("1|false", "-2|false", "4|true");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT #",
        "VALUES (#)",
        "SELECT count_if(#) FROM plain",
        "SELECT * FROM (SELECT id FROM notes) WHERE #",
        "SELECT count(*) FROM notes GROUP BY id HAVING #",
        "SELECT count_if(TEXT_MATCH_WITH_LIMIT('note:red', 1)) FROM notes",
        "SELECT * FROM notes WHERE TEXT_MATCH(array(1))",
        "SELECT * FROM notes WHERE TEXT_MATCH(NULL)",
        "CREATE MATERIALIZED VIEW m AS SELECT count_if(#) FROM notes",
        "MERGE INTO notes n USING (SELECT * FROM range(9)) r ON n.id = r.id WHEN NOT MATCHED AND # THEN INSERT (id) VALUES (r.id)"
      })
  void whereItHasNoColumnToReadItIsRefused(String statement) {
    assertThatThrownBy(() -> rows(spark, statement.replace("#", SEARCH)))
        .message()
        .containsPattern("(?i)TEXT_MATCH|column.*`note`")
        .doesNotContain("INTERNAL_ERROR");
  }
}
