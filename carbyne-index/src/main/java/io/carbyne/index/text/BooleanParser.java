package io.carbyne.index.text;

import static org.apache.lucene.queryparser.classic.QueryParserConstants.AND;
import static org.apache.lucene.queryparser.classic.QueryParserConstants.BAREOPER;
import static org.apache.lucene.queryparser.classic.QueryParserConstants.CARAT;
import static org.apache.lucene.queryparser.classic.QueryParserConstants.COLON;
import static org.apache.lucene.queryparser.classic.QueryParserConstants.EOF;
import static org.apache.lucene.queryparser.classic.QueryParserConstants.FUZZY_SLOP;
import static org.apache.lucene.queryparser.classic.QueryParserConstants.LPAREN;
import static org.apache.lucene.queryparser.classic.QueryParserConstants.MINUS;
import static org.apache.lucene.queryparser.classic.QueryParserConstants.NOT;
import static org.apache.lucene.queryparser.classic.QueryParserConstants.NUMBER;
import static org.apache.lucene.queryparser.classic.QueryParserConstants.OR;
import static org.apache.lucene.queryparser.classic.QueryParserConstants.PLUS;
import static org.apache.lucene.queryparser.classic.QueryParserConstants.QUOTED;
import static org.apache.lucene.queryparser.classic.QueryParserConstants.RPAREN;
import static org.apache.lucene.queryparser.classic.QueryParserConstants.STAR;
import static org.apache.lucene.queryparser.classic.QueryParserConstants.TERM;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.lucene.queryparser.charstream.FastCharStream;
import org.apache.lucene.queryparser.classic.ParseException;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.apache.lucene.search.MatchNoDocsQuery;
import org.apache.lucene.search.Query;

/**
 * Reads the operators of a query as SQL does: NOT binds tightest, then AND, then OR. Lucene's own
 * parser only marks terms as required or excluded, so it is left to read the tokens and the terms.
 */
final class BooleanParser {
  /** The operator between an operand and the previous one. */
  private enum Connector {
    NONE,
    AND,
    OR
  }

  /**
   * The sign is {@code MUST} after a plus, {@code MUST_NOT} if negated, and else {@code SHOULD}.
   */
  private record Operand(Connector connector, Occur sign, Query query) {
    boolean isSigned() {
      return sign != Occur.SHOULD;
    }
  }

  private final ColumnParser terms;

  private BooleanParser(ColumnParser terms) {
    this.terms = terms;
  }

  static Query parse(String text, ColumnParser terms) throws ParseException {
    terms.ReInit(new FastCharStream(new StringReader(text)));
    BooleanParser parser = new BooleanParser(terms);
    Query query = parser.group(ColumnParser.NO_COLUMN);
    parser.expect(EOF, "It closes a parenthesis that it did not open.");
    return query;
  }

  private Query group(String column) throws ParseException {
    List<Operand> operands = new ArrayList<>(List.of(operand(Connector.NONE, column)));
    while (!endsGroup(1)) {
      refuseLowerCase("and");
      refuseLowerCase("or");
      Connector connector = take(AND) ? Connector.AND : take(OR) ? Connector.OR : Connector.NONE;
      operands.add(operand(connector, column));
    }
    return operands.stream().allMatch(operand -> operand.connector == Connector.NONE)
        ? withoutOperators(operands)
        : byPrecedence(operands);
  }

  private Operand operand(Connector connector, String column) throws ParseException {
    Occur sign = Occur.SHOULD;
    while (true) {
      refuseLowerCase("not");
      if (take(PLUS)) {
        sign = sign == Occur.SHOULD ? Occur.MUST : sign;
      } else if (take(NOT) || take(MINUS) || (image(1).startsWith("!") && take(BAREOPER))) {
        sign = sign == Occur.MUST_NOT ? Occur.MUST : Occur.MUST_NOT;
      } else {
        return new Operand(connector, sign, clause(column));
      }
    }
  }

  private Query clause(String outerColumn) throws ParseException {
    String column = outerColumn;
    if ((kind(1) == TERM || kind(1) == STAR) && kind(2) == COLON) {
      column = terms.getNextToken().image.replaceAll("\\\\(.)", "$1");
      terms.getNextToken();
    }
    if (take(LPAREN)) {
      Query group = group(column);
      expect(RPAREN, "It does not close a parenthesis.");
      if (take(CARAT)) {
        // A boost changes only the ranking, and rows are not ranked.
        expect(NUMBER, "It needs a number after ^.");
      }
      return group;
    } else if (endsGroup(1) || kind(1) == AND || kind(1) == OR) {
      throw new ParseException(
          "It lacks a term %s.".formatted(kind(1) == EOF ? "at its end" : "before " + image(1)));
    } else if (kind(1) == BAREOPER) {
      throw new ParseException(
          "It has a %s with no term. Remove it, or the space after it."
              .formatted(image(1).strip()));
    } else if (kind(2) == FUZZY_SLOP && kind(1) != TERM && kind(1) != QUOTED) {
      throw new ParseException("The pattern %s cannot take a ~. Remove it.".formatted(image(1)));
    }
    // Lucene gives null for a term that has no word, such as "...".
    return Objects.requireNonNullElseGet(terms.Term(column), MatchNoDocsQuery::new);
  }

  /** Lucene would search for the word, where a user of SQL likely means the operator. */
  private void refuseLowerCase(String operator) throws ParseException {
    if (kind(1) == TERM
        && image(1).equalsIgnoreCase(operator)
        && !endsGroup(2)
        && !List.of(COLON, AND, OR, CARAT, FUZZY_SLOP).contains(kind(2))) {
      throw new ParseException(
          "Write %s for the operator, or \"%s\" in quotes for the word."
              .formatted(operator.toUpperCase(Locale.ROOT), operator));
    }
  }

  /**
   * Combines operands that have no AND or OR between them, as Lucene does. A row must match every
   * required operand and no negated one. If no operand is required, it must match one of those with
   * no sign.
   */
  private static Query withoutOperators(List<Operand> operands) {
    if (operands.size() == 1 && operands.get(0).sign != Occur.MUST_NOT) {
      return operands.get(0).query;
    }
    BooleanQuery.Builder group = new BooleanQuery.Builder();
    operands.forEach(operand -> group.add(operand.query, operand.sign));
    if (operands.stream().allMatch(operand -> operand.sign == Occur.MUST_NOT)) {
      // Lucene would find nothing for a group that only excludes.
      group.add(new MatchAllDocsQuery(), Occur.FILTER);
    }
    return group.build();
  }

  private static Query byPrecedence(List<Operand> operands) throws ParseException {
    List<List<Operand>> alternatives = new ArrayList<>();
    boolean impliesAnd = false;
    for (int i = 0; i < operands.size(); i++) {
      Operand operand = operands.get(i);
      boolean adjacent = i > 0 && operand.connector == Connector.NONE;
      if (adjacent && operand.isSigned()) {
        impliesAnd = true;
      } else if (adjacent && operands.get(i - 1).isSigned()) {
        throw ambiguous();
      } else if (operand.connector != Connector.AND) {
        alternatives.add(new ArrayList<>());
      }
      Occur sign = operand.sign == Occur.MUST_NOT ? Occur.MUST_NOT : Occur.MUST;
      alternatives
          .get(alternatives.size() - 1)
          .add(new Operand(Connector.AND, sign, operand.query));
    }
    if (impliesAnd && alternatives.size() > 1) {
      throw ambiguous();
    }
    return withoutOperators(
        alternatives.stream()
            .map(all -> new Operand(Connector.OR, Occur.SHOULD, withoutOperators(all)))
            .toList());
  }

  /** In {@code a OR b NOT c}, the NOT may be meant for b alone or for both. */
  private static ParseException ambiguous() {
    return new ParseException(
        "It is unclear how far a NOT, + or - reaches. Write AND or OR between all its terms, or add parentheses.");
  }

  private boolean endsGroup(int ahead) {
    return kind(ahead) == EOF || kind(ahead) == RPAREN;
  }

  private int kind(int ahead) {
    return terms.getToken(ahead).kind;
  }

  private String image(int ahead) {
    return terms.getToken(ahead).image;
  }

  private boolean take(int kind) {
    boolean found = kind(1) == kind;
    if (found) {
      terms.getNextToken();
    }
    return found;
  }

  private void expect(int kind, String otherwise) throws ParseException {
    if (!take(kind)) {
      throw new ParseException(otherwise);
    }
  }
}
