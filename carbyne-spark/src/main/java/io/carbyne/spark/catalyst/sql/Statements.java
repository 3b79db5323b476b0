package io.carbyne.spark.catalyst.sql;

import io.carbyne.spark.catalyst.advice.ExplainAdvice;
import io.carbyne.spark.command.ChangeColumn;
import io.carbyne.spark.command.CleanFiles;
import io.carbyne.spark.command.Compact;
import io.carbyne.spark.command.CreateTag;
import io.carbyne.spark.command.DeleteSegments;
import io.carbyne.spark.command.DescribeDetail;
import io.carbyne.spark.command.DescribeHistory;
import io.carbyne.spark.command.DropTag;
import io.carbyne.spark.command.Restore;
import io.carbyne.spark.command.ShowSegments;
import io.carbyne.spark.command.Statement;
import io.carbyne.spark.options.Versions;
import io.carbyne.spark.stream.Streams;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.misc.Interval;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.parser.ParserUtils;
import org.apache.spark.sql.catalyst.plans.logical.AddColumns;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.jspecify.annotations.Nullable;

/**
 * Converts the grammar's parse trees to plans. Types and column definitions are parsed by Spark.
 */
record Statements(SparkSession session, ParserInterface spark, Streams streams) {

  LogicalPlan plan(DialectParser.StatementContext tree) throws ParseException {
    if (tree instanceof DialectParser.StreamContext stream) {
      return new StatementPlan(new StreamStatements(streams, spark).of(stream.streamStatement()));
    } else if (tree instanceof DialectParser.DroppedContext dropped) {
      return new StatementPlan(DropStatements.of(dropped.dropStatement()));
    } else if (tree instanceof DialectParser.DataMapContext dataMap) {
      return new StatementPlan(DataMapStatements.of(dataMap.dataMapStatement()));
    } else if (tree instanceof DialectParser.AdviceContext advice) {
      return new StatementPlan(new ExplainAdvice(spark.parseQuery(source(advice.query()))));
    } else if (tree instanceof DialectParser.ShowSegmentsContext show && show.query() != null) {
      return SegmentsQuery.of(session, showSegments(show), spark.parseQuery(source(show.query())));
    }
    return tree instanceof DialectParser.AddColumnsContext add
        ? AddedDefaults.apply(
            (AddColumns) spark.parsePlan(source(add, add.group().getStop().getStopIndex())),
            pairs(add.pairs()),
            spark)
        : new StatementPlan(statement(tree, table(tree)));
  }

  private Statement statement(DialectParser.StatementContext tree, List<String> table)
      throws ParseException {
    if (tree instanceof DialectParser.LoadContext load) {
      return CreateAndLoad.ifAsked(
          new LoadFiles(
              table,
              text(load.text()),
              load.LOCAL() != null,
              load.OVERWRITE() != null,
              load.partition() == null
                  ? List.of()
                  : load.partition().level().stream().map(Statements::level).toList(),
              load.pairs() == null ? List.of() : pairs(load.pairs())));
    } else if (tree instanceof DialectParser.ShowSegmentsContext show) {
      return showSegments(show);
    } else if (tree instanceof DialectParser.DetailContext) {
      return new DescribeDetail(table);
    } else if (tree instanceof DialectParser.CompactContext compact) {
      return new Compact(
          table,
          text(compact.text()),
          compact.constant().stream().map(Statements::constant).toList());
    } else if (tree instanceof DialectParser.OptimizeContext optimize) {
      return new Optimize(
          table,
          Optional.ofNullable(optimize.query())
              .map(where -> source(where, where.getStop().getStopIndex())));
    } else if (tree instanceof DialectParser.VacuumContext vacuum) {
      return CleanFiles.vacuum(
          table,
          Optional.ofNullable(vacuum.NUMBER()).map(TerminalNode::getText),
          vacuum.DRY() != null);
    } else if (tree instanceof DialectParser.CleanContext clean) {
      return new CleanFiles(
          table, clean.pairs() == null ? List.of() : pairs(clean.pairs()), "CLEAN FILES");
    } else if (tree instanceof DialectParser.DeleteByIdsContext delete) {
      List<String> ids = delete.constant().stream().map(Statements::constant).toList();
      return new DeleteSegments(table, target -> target.deleteSegments(ids));
    } else if (tree instanceof DialectParser.DeleteByTimeContext delete) {
      return new DeleteSegments(
          table,
          target -> target.deleteSegmentsStartedBefore(Versions.parseTime(text(delete.text()))));
    } else if (tree instanceof DialectParser.HistoryContext history) {
      return new DescribeHistory(table, limit(history.NUMBER()));
    } else if (tree instanceof DialectParser.CreateTagContext tag) {
      return new CreateTag(
          table,
          word(tag.tag),
          tag.EXISTS() != null,
          target ->
              tag.constant() == null
                  ? target.snapshot()
                  : Versions.find(target, constant(tag.constant())));
    } else if (tree instanceof DialectParser.DropTagContext tag) {
      return new DropTag(table, word(tag.tag), tag.EXISTS() != null);
    } else if (tree instanceof DialectParser.RestoreContext restore) {
      return new Restore(
          table,
          target ->
              restore.VERSION() != null
                  ? Versions.find(target, constant(restore.constant()))
                  : target.snapshotAsOf(Versions.parseTime(text(restore.text()))));
    }
    DialectParser.ChangeContext change = (DialectParser.ChangeContext) tree;
    return new ChangeColumn(
        table,
        name(change.name(1)),
        word(change.newName),
        spark.parseDataType(source(change.type(), change.type().getStop().getStopIndex())),
        Optional.ofNullable(change.text()).map(Statements::text),
        change.FIRST() != null
            ? Optional.of(TableChange.ColumnPosition.first())
            : Optional.ofNullable(change.after)
                .map(w -> TableChange.ColumnPosition.after(word(w))));
  }

  private static ShowSegments showSegments(DialectParser.ShowSegmentsContext show) {
    return new ShowSegments(table(show), show.HISTORY() != null, limit(show.NUMBER()));
  }

  private static String source(DialectParser.QueryContext query) {
    return source(query, query.getStop().getStopIndex());
  }

  static boolean isOfSegments(DialectParser.StatementContext tree) {
    return tree.getToken(DialectLexer.SEGMENT, 0) != null;
  }

  static List<String> table(DialectParser.StatementContext tree) {
    return name(tree.getRuleContext(DialectParser.NameContext.class, 0));
  }

  private static LoadFiles.Level level(DialectParser.LevelContext level) {
    return new LoadFiles.Level(
        word(level.word()),
        level.constant() != null || level.NULL() != null,
        level.constant() == null ? null : constant(level.constant()));
  }

  static List<Map.Entry<String, String>> pairs(DialectParser.PairsContext pairs) {
    return pairs.pair().stream()
        .map(
            pair ->
                Map.entry(
                    pair.text() != null ? text(pair.text()) : String.join(".", name(pair.name())),
                    constant(pair.constant())))
        .toList();
  }

  private static long limit(@Nullable TerminalNode number) {
    return number == null
        ? Long.MAX_VALUE
        : new BigDecimal(number.getText()).min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue();
  }

  static List<String> name(DialectParser.NameContext name) {
    return name.word().stream().map(Statements::word).toList();
  }

  static String word(DialectParser.WordContext word) {
    String text = word.getText();
    return word.QUOTED_WORD() == null
        ? text
        : text.substring(1, text.length() - 1).replace("``", "`");
  }

  private static String constant(DialectParser.ConstantContext constant) {
    return constant.text() != null ? text(constant.text()) : constant.getText();
  }

  static String text(DialectParser.TextContext text) {
    return text.BACKSLASH() != null
        ? "\\"
        : ParserUtils.unescapeSQLString(text.getText(), /* ignoreQuoteQuote= */ false);
  }

  static String source(ParserRuleContext from, int lastIndex) {
    return from.getStart()
        .getInputStream()
        .getText(Interval.of(from.getStart().getStartIndex(), lastIndex));
  }
}
