package io.carbyne.spark.catalyst.sql;

import io.carbyne.format.CarbyneException;
import io.carbyne.spark.catalyst.change.JoinedUpdate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;

/**
 * Rewrites {@code SET (a, b) = (x, y)} as {@code SET a = x, b = y}, and the form with a subquery as
 * {@link JoinedUpdate} says. The user's text is only cut between tokens, and keeps its order, so
 * Spark still binds its parameters.
 */
final class TupleUpdate {
  private final List<Token> tokens;
  private final Span clause;
  private final List<Span> assignments;

  /** A range of token indexes, which includes {@code from} and excludes {@code to}. */
  private record Span(int from, int to) {}

  /**
   * {@code start} is the index of the UPDATE token, which is 0 unless a WITH clause precedes it.
   */
  TupleUpdate(CommonTokenStream stream, int start) {
    stream.fill();
    this.tokens = stream.getTokens();
    int end = tokens.size() - 1;
    int first = Math.min(end, find(new Span(start + 2, end), "SET") + 1);
    this.clause = new Span(first, find(new Span(first, end), "WHERE", ";"));
    this.assignments = split(clause);
  }

  boolean hasTuple() {
    return assignments.stream().anyMatch(assignment -> is(assignment.from, "("));
  }

  /** Returns the rewritten SQL. Malformed parts are left unchanged, for Spark to report. */
  String rewrite() {
    String plain = assignments.stream().map(this::rewrite).collect(Collectors.joining(", "));
    return text(new Span(0, clause.from))
        + " "
        + plain
        + " "
        + text(new Span(clause.to, tokens.size() - 1));
  }

  private String rewrite(Span assignment) {
    int equals = find(assignment, "=");
    Span left = new Span(assignment.from, equals);
    Span right = new Span(equals + 1, assignment.to);
    if (!isBracketed(left) || equals == assignment.to) {
      return text(assignment);
    }
    List<String> columns = split(inside(left)).stream().map(this::text).toList();
    if (isBracketed(right) && is(right.from + 1, "SELECT", "WITH")) {
      if (assignments.size() > 1) {
        throw CarbyneException.invalid(
            "An UPDATE that sets a tuple from a subquery can set nothing else. Put the other columns in the tuple.");
      }
      return columns.stream().map(column -> column + " = NULL, ").collect(Collectors.joining())
          + JoinedUpdate.PARTNER
          + " = EXISTS "
          + text(right);
    }
    List<Span> values = isBracketed(right) ? split(inside(right)) : List.of(right);
    if (values.size() != columns.size()) {
      throw CarbyneException.invalid(
          "UPDATE names %s columns in %s, and gives %s values. Make them as many.",
          columns.size(), text(left), values.size());
    }
    return IntStream.range(0, values.size())
        .mapToObj(i -> columns.get(i) + " = " + text(values.get(i)))
        .collect(Collectors.joining(", "));
  }

  private boolean isBracketed(Span span) {
    return span.to - span.from > 1
        && is(span.from, "(")
        && find(new Span(span.from + 1, span.to), ")") == span.to - 1;
  }

  private static Span inside(Span brackets) {
    return new Span(brackets.from + 1, brackets.to - 1);
  }

  private List<Span> split(Span list) {
    List<Span> items = new ArrayList<>();
    for (int from = list.from, to; from <= list.to; from = to + 1) {
      to = find(new Span(from, list.to), ",");
      items.add(new Span(from, to));
    }
    return items;
  }

  /**
   * Returns the index of the first wanted token outside all brackets, or the span's end if there is
   * none.
   */
  private int find(Span span, String... wanted) {
    int depth = 0;
    for (int at = span.from; at < span.to; at++) {
      if (depth == 0 && is(at, wanted) && !is(at - 1, ".")) {
        return at;
      }
      depth += is(at, "(", "[") ? 1 : is(at, ")", "]") ? -1 : 0;
    }
    return span.to;
  }

  private boolean is(int at, String... texts) {
    return Arrays.stream(texts).anyMatch(tokens.get(at).getText()::equalsIgnoreCase);
  }

  private String text(Span span) {
    return span.from >= span.to
        ? ""
        : tokens
            .get(0)
            .getInputStream()
            .getText(
                Interval.of(
                    tokens.get(span.from).getStartIndex(), tokens.get(span.to - 1).getStopIndex()));
  }
}
