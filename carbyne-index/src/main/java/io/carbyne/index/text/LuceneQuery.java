package io.carbyne.index.text;

import io.carbyne.api.index.TextQuery;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.lucene.index.memory.MemoryIndex;
import org.apache.lucene.queryparser.classic.ParseException;
import org.apache.lucene.queryparser.classic.TokenMgrError;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.QueryVisitor;
import org.apache.lucene.util.automaton.TooComplexToDeterminizeException;
import org.jspecify.annotations.Nullable;

/** A text search. It is held as text, since Lucene's queries are not serializable. */
record LuceneQuery(String text, List<String> defaultColumns, List<String> columns)
    implements TextQuery {
  private static final int MAX_CHARACTERS = 20_000;
  private static final int MAX_DEPTH = 64;

  static LuceneQuery parse(String text, List<String> defaultColumns) {
    checkSize(text);
    List<String> columns = new ArrayList<>();
    Query query =
        toLucene(
            text,
            defaultColumns,
            name -> {
              if (!columns.contains(name)) {
                columns.add(name);
              }
              return name;
            });
    checkTerms(query);
    return new LuceneQuery(text, List.copyOf(defaultColumns), List.copyOf(columns));
  }

  /**
   * Limits the size and the nesting, because the parsers of queries and of regular expressions are
   * recursive.
   */
  private static void checkSize(String text) {
    if (text.length() > MAX_CHARACTERS) {
      throw new IllegalArgumentException(
          "It is past the limit of %s characters. Split it into several."
              .formatted(MAX_CHARACTERS));
    }
    for (int i = 0, depth = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      depth = next == '(' ? depth + 1 : next == ')' ? Math.max(0, depth - 1) : depth;
      if (depth > MAX_DEPTH) {
        throw new IllegalArgumentException(
            "It is nested past the limit of %s levels. Flatten it.".formatted(MAX_DEPTH));
      }
    }
  }

  /**
   * Enforces the limit on terms at parse time. Lucene checks it only while searching, and does not
   * count the terms that it knows will match nothing.
   */
  private static void checkTerms(Query query) {
    AtomicInteger terms = new AtomicInteger();
    query.visit(
        new QueryVisitor() {
          @Override
          public boolean acceptField(String field) {
            terms.incrementAndGet();
            return false;
          }

          @Override
          public void visitLeaf(Query leaf) {
            terms.incrementAndGet();
          }

          @Override
          public QueryVisitor getSubVisitor(BooleanClause.Occur occur, Query parent) {
            return this;
          }
        });
    if (terms.get() > IndexSearcher.getMaxClauseCount()) {
      throw tooManyTerms();
    }
  }

  private static IllegalArgumentException tooManyTerms() {
    return new IllegalArgumentException(
        "It is past the limit of %s terms. Split it into several."
            .formatted(IndexSearcher.getMaxClauseCount()));
  }

  /** The query, for documents that hold each of its columns in the field of some position. */
  Query toLucene(IntUnaryOperator positions) {
    return toLucene(
        text, defaultColumns, name -> Words.field(positions.applyAsInt(columns.indexOf(name))));
  }

  private static Query toLucene(
      String text, List<String> defaultColumns, UnaryOperator<String> fields) {
    try {
      return BooleanParser.parse(text, new ColumnParser(defaultColumns, fields));
    } catch (ParseException | TokenMgrError e) {
      // Only the first line is kept, since the rest lists the grammar's tokens.
      String why = String.valueOf(e.getMessage());
      throw new IllegalArgumentException(why.lines().findFirst().orElse("").strip(), e);
    } catch (IndexSearcher.TooManyClauses e) {
      throw tooManyTerms();
    } catch (TooComplexToDeterminizeException | StackOverflowError e) {
      throw new IllegalArgumentException("A pattern in it is too complex. Simplify it.", e);
    }
  }

  @Override
  public Predicate<List<@Nullable String>> newMatcher() {
    Query query = toLucene(IntUnaryOperator.identity());
    MemoryIndex document = new MemoryIndex();

    return values -> {
      document.reset();
      for (int i = 0; i < values.size(); i++) {
        String value = values.get(i);
        if (value != null) {
          document.addField(Words.field(i), value, Words.ANALYZER);
        }
      }
      try {
        return document.createSearcher().count(query) > 0;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    };
  }

  @Override
  public String toString() {
    return text;
  }
}
