package io.carbyne.spark.catalyst.sql;

import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.catalyst.sql.DialectParser.DataMapStatementContext;
import io.carbyne.spark.command.DataMapName;
import io.carbyne.spark.command.DropDataMap;
import io.carbyne.spark.command.RebuildDataMap;
import io.carbyne.spark.command.ShowDataMaps;
import io.carbyne.spark.command.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.misc.Interval;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.parser.ParseException;

/** Converts the parse trees of DATAMAP, INDEX and MATERIALIZED VIEW commands to statements. */
final class DataMapStatements {
  /** The kind that a materialized view has. */
  static final String VIEW_KIND = "preaggregate";

  private DataMapStatements() {}

  static Statement of(DataMapStatementContext tree) {
    List<String> table = table(tree);
    DataMapName.Noun noun =
        tree.DATAMAP() != null || tree.DATAMAPS() != null
            ? DataMapName.Noun.DATAMAP
            : tree.MATERIALIZED() != null
                ? DataMapName.Noun.MATERIALIZED_VIEW
                : DataMapName.Noun.INDEX;
    if (tree.SHOW() != null) {
      return new ShowDataMaps(table, noun::includes);
    }
    DataMapName name =
        new DataMapName(
            Statements.name(tree.own),
            table,
            noun,
            tree.getStart().getText().toUpperCase(Locale.ROOT));
    if (tree.DROP() != null) {
      return new DropDataMap(name, tree.EXISTS() != null);
    } else if (tree.CREATE() == null) {
      return new RebuildDataMap(name);
    }
    return new CreateDataMap(
        name,
        tree.text() != null
            ? Statements.text(tree.text())
            : tree.kind != null ? Statements.word(tree.kind) : VIEW_KIND,
        tree.words() == null
            ? List.of()
            : tree.words().word().stream().map(Statements::word).toList(),
        tree.pairs() == null ? List.of() : Statements.pairs(tree.pairs()),
        tree.deferral() != null,
        tree.EXISTS() != null,
        query(tree));
  }

  private static List<String> table(DataMapStatementContext tree) {
    return tree.onTable() == null ? List.of() : Statements.name(tree.onTable().name());
  }

  private static String query(DataMapStatementContext tree) {
    if (tree.query() == null) {
      return "";
    }
    CharStream text = tree.getStart().getInputStream();
    return text.getText(
        Interval.of(
            tree.query().getStart().getStartIndex(), tree.query().getStop().getStopIndex()));
  }

  /**
   * Whether a statement may be Spark's own. Spark has indexes on other catalogs' tables, and
   * materialized views in its pipelines.
   */
  static boolean mayBeTheirs(SparkSession spark, DataMapStatementContext tree) {
    List<String> table = table(tree);
    if (tree.MATERIALIZED() != null && tree.CREATE() != null) {
      return !readsOurTable(spark, query(tree));
    }
    return tree.INDEX() != null
        && !table.isEmpty()
        && TableName.exists(spark, table)
        && TableName.find(spark, table).isEmpty();
  }

  private static boolean readsOurTable(SparkSession spark, String query) {
    try {
      return spark
          .sessionState()
          .sqlParser()
          .parseQuery(query)
          .exists(
              node ->
                  node instanceof UnresolvedRelation relation
                      && TableName.find(spark, Scala.list(relation.multipartIdentifier()))
                          .isPresent());
    } catch (ParseException e) {
      return false;
    }
  }

  /**
   * Returns the usage text for the statement that starts with these tokens, if this class handles
   * it.
   */
  static Optional<String> usage(int first, int second) {
    boolean index = second == DialectLexer.INDEX || second == DialectLexer.INDEXES;
    if (!index && second != DialectLexer.DATAMAP && second != DialectLexer.DATAMAPS) {
      return Optional.empty();
    }
    String noun = index ? "INDEX" : "DATAMAP";
    return Optional.of(
        switch (first) {
          case DialectLexer.CREATE ->
              index
                  ? "CREATE INDEX [IF NOT EXISTS] d ON TABLE t (a, b) AS 'kind' [WITH DEFERRED REFRESH] [PROPERTIES ('name'='value', ...)]"
                  : "CREATE DATAMAP [IF NOT EXISTS] d ON TABLE t USING 'kind' [WITH DEFERRED REBUILD] [DMPROPERTIES ('INDEX_COLUMNS'='a, b', ...)] [AS SELECT ...]";
          case DialectLexer.DROP -> "DROP " + noun + " [IF EXISTS] d [ON TABLE t]";
          case DialectLexer.SHOW -> "SHOW " + (index ? "INDEXES" : noun) + " [ON TABLE t]";
          default -> (index ? "REFRESH " : "REBUILD ") + noun + " d [ON TABLE t]";
        });
  }
}
