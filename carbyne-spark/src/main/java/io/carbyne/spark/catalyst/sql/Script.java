package io.carbyne.spark.catalyst.sql;

import static java.util.Objects.requireNonNull;

import io.carbyne.format.CarbyneException;
import io.carbyne.spark.carbondata.CarbonDataNames;
import io.carbyne.spark.command.CleanFiles;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.ParseCancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Parses a statement's text with the dialect's grammar, reading only as many tokens as it needs.
 */
final class Script {
  private static final Set<Integer> FIRST_WORDS =
      Set.of(
          DialectLexer.LOAD,
          DialectLexer.SHOW,
          DialectLexer.DELETE,
          DialectLexer.DESC,
          DialectLexer.DESCRIBE,
          DialectLexer.EXPLAIN,
          DialectLexer.RESTORE,
          DialectLexer.CREATE,
          DialectLexer.DROP,
          DialectLexer.REBUILD,
          DialectLexer.REFRESH,
          DialectLexer.ALTER,
          DialectLexer.UNDROP,
          DialectLexer.PURGE,
          DialectLexer.CLEAN,
          DialectLexer.OPTIMIZE,
          DialectLexer.VACUUM,
          DialectLexer.STOP);
  private static final Pattern OUR_HANDLER =
      Pattern.compile(
          "(?i)['\"](carbyne|%s|%s)['\"]"
              .formatted(CarbonDataNames.FORMAT, Pattern.quote(CarbonDataNames.STORAGE_HANDLER)));

  /** This depth is far more than a type can need, and far less than would overflow the stack. */
  private static final int MAX_DEPTH = 200;

  private final String sql;
  private final CommonTokenStream tokens;
  private @Nullable Token misfit;

  Script(String sql) {
    this.sql = sql;
    this.tokens = new CommonTokenStream(new DialectLexer(CharStreams.fromString(sql)));
  }

  /** The statement, if it is one of the dialect's. */
  Optional<DialectParser.StatementContext> parse() {
    if (!FIRST_WORDS.contains(tokens.LA(1))) {
      return Optional.empty();
    }
    DialectParser parser =
        new DialectParser(tokens) {
          @Override
          public void enterRule(ParserRuleContext rule, int state, int index) {
            if (rule.depth() > MAX_DEPTH) {
              throw CarbyneException.pastLimit(
                  "The statement's brackets nest past the limit of %s levels. Flatten them.",
                  MAX_DEPTH);
            }
            super.enterRule(rule, state, index);
          }
        };
    parser.removeErrorListeners();
    parser.setErrorHandler(new BailErrorStrategy());
    try {
      return Optional.of(parser.script().statement());
    } catch (ParseCancellationException e) {
      misfit = ((RecognitionException) requireNonNull(e.getCause())).getOffendingToken();
      tokens.seek(0);
      return Optional.empty();
    }
  }

  /**
   * Returns the syntax error of a statement that failed to parse, if it began like one of the
   * dialect's.
   */
  Optional<CarbyneException> mistake() {
    Token token = misfit;
    if (token == null) {
      return Optional.empty();
    }
    return usage()
        .map(
            usage ->
                CarbyneException.invalid(
                    "Syntax error at %s (line %s, position %s). Write: %s",
                    token.getType() == Token.EOF ? "the end" : token.getText(),
                    token.getLine(),
                    token.getCharPositionInLine(),
                    usage));
  }

  private Optional<String> usage() {
    if (tokens.LA(1) == DialectLexer.LOAD) {
      return Optional.of(
          "LOAD DATA [LOCAL] INPATH 'path' [OVERWRITE] INTO TABLE t [PARTITION (c = 'v')]"
              + " [OPTIONS ('name'='value', ...)]");
    } else if (tokens.LA(1) == DialectLexer.RESTORE) {
      return Optional.of("RESTORE TABLE t TO VERSION AS OF 3 | TIMESTAMP AS OF 'time'");
    } else if (tokens.LA(1) == DialectLexer.EXPLAIN) {
      return Optional.of("EXPLAIN ADVICE SELECT ...")
          .filter(usage -> tokens.LA(2) == DialectLexer.ADVICE);
    } else if (tokens.LA(1) == DialectLexer.UNDROP || tokens.LA(2) == DialectLexer.DROPPED) {
      return Optional.of(
          "UNDROP TABLE t [WITH ID 'id'] | PURGE DROPPED TABLE t [WITH ID 'id'] | SHOW DROPPED TABLES [IN db]");
    } else if (tokens.LA(1) == DialectLexer.OPTIMIZE) {
      return Optional.of(Optimize.USAGE);
    } else if (tokens.LA(1) == DialectLexer.VACUUM) {
      return Optional.of(CleanFiles.VACUUM_USAGE);
    } else if (tokens.LA(1) == DialectLexer.CLEAN) {
      return Optional.of(
          "CLEAN FILES FOR TABLE t [OPTIONS ('retain_hours'='6', 'force'='true', 'dryrun'='true')]");
    } else if (IntStream.of(4, 6, 8)
        .anyMatch(
            at -> tokens.LA(1) == DialectLexer.ALTER && tokens.LA(at) == DialectLexer.COMPACT)) {
      return Optional.of(
          "ALTER TABLE t COMPACT 'MINOR' | 'MAJOR' | 'PURGE' | 'CUSTOM' WHERE SEGMENT.ID IN (2, 3)");
    } else if (tokens.LA(2) == DialectLexer.SEGMENTS || tokens.LA(3) == DialectLexer.SEGMENTS) {
      return Optional.of(
          "SHOW [HISTORY] SEGMENTS FOR TABLE t [LIMIT n] [AS SELECT ... FROM t_segments]");
    } else if (tokens.LA(1) == DialectLexer.DELETE && tokens.LA(3) == DialectLexer.TABLE) {
      return Optional.of(
          "DELETE FROM TABLE t WHERE SEGMENT.ID IN (1, 2) | SEGMENT.STARTTIME BEFORE 'time'");
    }
    return StreamStatements.usage(tokens.LA(2))
        .or(() -> DataMapStatements.usage(tokens.LA(1), tokens.LA(2)));
  }

  /**
   * Rewrites an UPDATE that assigns to tuples into a form that Spark can parse, if it updates a
   * Carbyne table.
   */
  Optional<String> withoutTuples(java.util.function.Predicate<List<String>> isOurs) {
    int start = startOfUpdate();
    if (start < 0) {
      return Optional.empty();
    }
    tokens.seek(start + 1);
    DialectParser parser = new DialectParser(tokens);
    parser.removeErrorListeners();
    DialectParser.NameContext table = parser.name();
    tokens.seek(0);
    TupleUpdate update = new TupleUpdate(tokens, start);
    return update.hasTuple()
            && parser.getNumberOfSyntaxErrors() == 0
            && isOurs.test(Statements.name(table))
        ? Optional.of(update.rewrite())
        : Optional.empty();
  }

  /** Returns the index of the UPDATE token, or -1 if the statement is not an UPDATE. */
  private int startOfUpdate() {
    if (!tokens.LT(1).getText().equalsIgnoreCase("WITH")) {
      return tokens.LA(1) == DialectLexer.UPDATE ? 0 : -1;
    }
    List<Token> all = allTokens();
    for (int at = 1; at < all.size(); at++) {
      if (all.get(at).getType() == DialectLexer.UPDATE && all.get(at - 1).getText().equals(")")) {
        return at;
      }
    }
    return -1;
  }

  /**
   * Returns the tokens as a list, because looking ahead in the stream costs a step for each token
   * passed.
   */
  private List<Token> allTokens() {
    tokens.fill();
    return tokens.getTokens();
  }

  /**
   * Rewrites a STORED clause that names our format in quotes, which Spark's parser refuses, to
   * STORED AS carbyne.
   */
  Optional<String> withoutStoredBy() {
    if (tokens.LA(1) != DialectLexer.CREATE) {
      return Optional.empty();
    }
    List<Token> all = allTokens();
    for (int at = 0; at + 2 < all.size(); at++) {
      Token by = all.get(at + 1);
      Token handler = all.get(at + 2);
      if (all.get(at).getType() == DialectLexer.STORED
          && (by.getType() == DialectLexer.BY || by.getType() == DialectLexer.AS)
          && OUR_HANDLER.matcher(handler.getText()).matches()) {
        int from = sql.offsetByCodePoints(0, by.getStartIndex());
        int to = sql.offsetByCodePoints(0, handler.getStopIndex() + 1);
        return Optional.of(sql.substring(0, from) + "AS carbyne" + sql.substring(to));
      }
    }
    return Optional.empty();
  }
}
