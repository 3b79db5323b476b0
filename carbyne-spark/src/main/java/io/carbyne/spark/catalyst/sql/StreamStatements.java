package io.carbyne.spark.catalyst.sql;

import io.carbyne.spark.catalyst.stream.CreateStream;
import io.carbyne.spark.command.Statement;
import io.carbyne.spark.stream.DropStream;
import io.carbyne.spark.stream.FinishStreaming;
import io.carbyne.spark.stream.ShowStreams;
import io.carbyne.spark.stream.StopStreams;
import io.carbyne.spark.stream.Streams;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Converts the parse trees of stream commands to statements. */
record StreamStatements(Streams streams, ParserInterface spark) {
  Statement of(DialectParser.StreamStatementContext tree) throws ParseException {
    Optional<List<String>> table =
        Optional.ofNullable(tree.onTable()).map(on -> Statements.name(on.name()));
    if (tree.CREATE() != null) {
      LogicalPlan query =
          spark.parseQuery(Statements.source(tree.query(), tree.query().getStop().getStopIndex()));
      return new CreateStream(
          streams,
          Statements.word(tree.word()),
          tree.EXISTS() != null,
          table.orElseThrow(),
          tree.pairs() == null ? List.of() : Statements.pairs(tree.pairs()),
          query);
    } else if (tree.DROP() != null) {
      return new DropStream(streams, Statements.word(tree.word()), tree.EXISTS() != null, table);
    } else if (tree.STOP() != null) {
      return new StopStreams(streams, table.orElseThrow());
    }
    return tree.SHOW() != null
        ? new ShowStreams(streams, table)
        : new FinishStreaming(Statements.name(tree.name()));
  }

  /** Returns the usage text for a stream statement, given its second token. */
  static Optional<String> usage(int second) {
    return switch (second) {
      case DialectLexer.STREAM ->
          Optional.of(
              "CREATE STREAM [IF NOT EXISTS] s ON TABLE t [STMPROPERTIES ('interval'='10 seconds')] AS SELECT ... | DROP STREAM [IF EXISTS] s [ON TABLE t]");
      case DialectLexer.STREAMS ->
          Optional.of("SHOW STREAMS [ON TABLE t] | STOP STREAMS ON TABLE t");
      default -> Optional.empty();
    };
  }
}
