package io.carbyne.spark.catalyst.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.testing.FuzzContract;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.execution.SparkSqlParser;
import org.junit.jupiter.api.Test;

/** Statements are parsed and planned, and never run. */
class DialectFuzzTest extends FuzzContract {
  private static final String STATEMENTS =
      """
      LOAD DATA LOCAL INPATH 'a/*.csv' OVERWRITE INTO TABLE d.t PARTITION (a = 1, b, c = NULL, d = DATE '2024-01-02') OPTIONS ('ESCAPECHAR'='\\', header=true)
      /* a /* nested */ remark */ SHOW HISTORY SEGMENTS FOR TABLE `a``b` LIMIT 2.5; -- done
      DELETE FROM TABLE t WHERE SEGMENT.ID IN (1, '2.1', -3)
      DELETE FROM TABLE t WHERE SEGMENT.STARTTIME BEFORE "2024-01-02\\u0020\\n"
      DESCRIBE HISTORY t LIMIT 3
      RESTORE TABLE t TO VERSION AS OF 3
      ALTER TABLE t COMPACT 'CUSTOM' WHERE SEGMENT.ID IN (2, 3)
      CLEAN FILES FOR TABLE t OPTIONS ('force'='true')
      ALTER TABLE t CHANGE COLUMN a.b c map<string, array<decimal(9, 2)>> COMMENT 'it''s' AFTER d
      ALTER TABLE t ADD COLUMNS (a int, b decimal(9, 2)) TBLPROPERTIES ('DEFAULT.VALUE.a'='7')
      CREATE DATAMAP IF NOT EXISTS d ON TABLE t USING 'preaggregate' WITH DEFERRED REBUILD DMPROPERTIES ('a'='b') AS SELECT 1
      CREATE INDEX d ON t (a, b) AS 'lookup' PROPERTIES ('a'='b')
      CREATE MATERIALIZED VIEW v AS SELECT a, count(*) FROM t GROUP BY a
      REFRESH INDEX d ON t
      DROP DATAMAP IF EXISTS d
      SHOW MATERIALIZED VIEWS ON TABLE t
      CREATE STREAM s ON TABLE t STMPROPERTIES ('interval'='1 second') AS SELECT * FROM u
      STOP STREAMS ON TABLE t
      ALTER TABLE t FINISH STREAMING
      CREATE TABLE t (a int COMMENT '😀') STORED BY 'carbondata'
      UPDATE t SET (a, b) = (f(1, 2), c[0]), d = 1 WHERE a = 1
      WITH u AS (SELECT 1) UPDATE t x SET (a, b) = (SELECT a, b FROM u WHERE u.a = x.a)
      """;

  private final Statements statements = new Statements(null, new SparkSqlParser(), null);

  @Override
  protected List<byte[]> seeds() {
    return STATEMENTS.lines().map(line -> line.getBytes(UTF_8)).toList();
  }

  /** Each way to cut a statement short, and to leave out one of its characters. */
  @Override
  protected List<byte[]> variantsOf(byte[] seed) {
    String sql = new String(seed, UTF_8);
    return Stream.iterate(0, at -> at < sql.length(), at -> at + 1)
        .flatMap(
            at -> Stream.of(sql.substring(0, at), sql.substring(0, at) + sql.substring(at + 1)))
        .map(text -> text.getBytes(UTF_8))
        .toList();
  }

  @Override
  protected void parse(byte[] input) throws ParseException {
    Script script = new Script(new String(input, UTF_8));
    Optional<DialectParser.StatementContext> ours = script.parse();
    script.withoutStoredBy();
    script.withoutTuples(table -> true);
    if (ours.isPresent()) {
      statements.plan(ours.get());
    } else if (script.mistake().isPresent()) {
      throw script.mistake().get();
    }
  }

  @Override
  protected boolean isClear(Exception refusal) {
    return refusal instanceof CarbyneException
        || (refusal instanceof SparkThrowable theirs && !theirs.isInternalError());
  }

  @Test
  void deepBracketsAreRefused() {
    for (String start : List.of("ALTER TABLE t ADD COLUMNS ", "ALTER TABLE t CHANGE a b decimal")) {
      assertThatThrownBy(() -> new Script(start + "(".repeat(100_000)).parse())
          .hasMessageContaining("limit of 200");
    }
  }

  /** A lexer that backtracks would allocate far past the cap on these. */
  @Test
  void whatIsNeverClosedIsReadOnce() {
    for (String opening : List.of("/* ", "\\' ", "\\\" ")) {
      assertThat(isRefused(("CREATE INDEX " + opening.repeat(20_000)).getBytes(UTF_8))).isTrue();
    }
  }

  @Test
  void remarksNestAsInSpark() {
    String deep = "/* ".repeat(20_000) + "*/ ".repeat(20_000);
    assertThat(new Script(deep + "SHOW /* /*+ hint */ STREAMS /**/").parse()).isPresent();
    assertThat(new Script("/*\n\n*/ SHOW STREAMS x"))
        .satisfies(
            script -> {
              assertThat(script.parse()).isEmpty();
              assertThat(script.mistake().orElseThrow())
                  .hasMessageContaining("line 3, position 16");
            });
  }

  @Test
  void aLongStatementIsRewritten() {
    String columns = "CREATE TABLE t (" + "a int, ".repeat(100_000) + "b int) STORED ";
    assertThat(new Script(columns + "BY 'carbondata'").withoutStoredBy())
        .hasValue(columns + "AS carbyne");
  }
}
