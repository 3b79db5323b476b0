package io.carbyne.index.text;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.lucene.index.Term;
import org.apache.lucene.queryparser.classic.ParseException;
import org.apache.lucene.queryparser.classic.QueryParser;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.FuzzyQuery;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.apache.lucene.search.MultiTermQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.RegexpQuery;
import org.apache.lucene.search.WildcardQuery;
import org.jspecify.annotations.Nullable;

/**
 * Lucene's parser of terms, with three changes: fields are named after columns, patterns are split
 * into words in the same way as text, and whether a row matches never depends on other rows.
 */
final class ColumnParser extends QueryParser {
  static final String NO_COLUMN = "";

  private final List<String> defaultColumns;
  private final UnaryOperator<String> fields;

  /**
   * Set while Lucene's methods call one another, since they pass a field name that must not be
   * resolved again.
   */
  private boolean resolved;

  private interface FieldQuery {
    @Nullable Query on(String field) throws ParseException;
  }

  /** The function gives the field of a column's name. */
  ColumnParser(List<String> defaultColumns, UnaryOperator<String> fields) {
    super(NO_COLUMN, Words.ANALYZER);
    this.defaultColumns = defaultColumns;
    this.fields = fields;
    setSplitOnWhitespace(true);
    setAutoGeneratePhraseQueries(true);
    setAllowLeadingWildcard(true);
  }

  private @Nullable Query inColumn(String column, FieldQuery maker) throws ParseException {
    if (resolved) {
      return maker.on(column);
    }
    List<String> columns = column.equals(NO_COLUMN) ? defaultColumns : List.of(column);
    if (columns.isEmpty()) {
      throw new ParseException(
          "A word in it names no column, and the table has no text index. Write column:word.");
    }
    List<BooleanClause> any = new ArrayList<>();
    resolved = true;
    for (String name : columns) {
      Query query = maker.on(fields.apply(name));
      if (query != null) {
        any.add(new BooleanClause(query, BooleanClause.Occur.SHOULD));
      }
    }
    resolved = false;
    return any.size() == 1 ? any.get(0).getQuery() : getBooleanQuery(any);
  }

  @Override
  protected @Nullable Query getFieldQuery(String column, String text, boolean quoted)
      throws ParseException {
    return inColumn(column, field -> super.getFieldQuery(field, text, quoted));
  }

  @Override
  protected @Nullable Query getFieldQuery(String column, String text, int slop)
      throws ParseException {
    return inColumn(column, field -> super.getFieldQuery(field, text, slop));
  }

  @Override
  protected @Nullable Query getRangeQuery(
      String column, String low, String high, boolean withLow, boolean withHigh)
      throws ParseException {
    for (String bound : new String[] {low, high}) {
      if (bound != null && bound.codePoints().anyMatch(Words::isSeparator)) {
        throw spansWords("A range", bound, "Compare the column in the WHERE clause instead.");
      }
    }
    return inColumn(column, field -> super.getRangeQuery(field, low, high, withLow, withHigh));
  }

  @Override
  protected @Nullable Query getPrefixQuery(String column, String prefix) throws ParseException {
    return getWildcardQuery(column, escape(prefix) + "*");
  }

  @Override
  protected @Nullable Query getWildcardQuery(String column, String pattern) throws ParseException {
    if (column.equals("*") && pattern.equals("*")) {
      return new MatchAllDocsQuery();
    }
    List<String> words = WordPatterns.split(pattern);
    if (words.stream().noneMatch(WordPatterns::hasWildcard)) {
      return getFieldQuery(column, String.join(" ", words), true);
    }
    return inColumn(
        column,
        field -> {
          List<WildcardQuery> patterns =
              words.stream()
                  .map(word -> new WildcardQuery(new Term(field, analyzer.normalize(field, word))))
                  .toList();
          return patterns.size() == 1 ? patterns.get(0) : new PatternPhraseQuery(patterns);
        });
  }

  @Override
  protected @Nullable Query getRegexpQuery(String column, String pattern) throws ParseException {
    return inColumn(
        column,
        field -> {
          RegexpQuery query = (RegexpQuery) super.getRegexpQuery(field, pattern);
          if (!WordPatterns.canMatchWord(query.getAutomaton())) {
            throw spansWords("A regular expression", pattern, "Use a wildcard, or SQL's RLIKE.");
          }
          return query;
        });
  }

  @Override
  protected @Nullable Query getFuzzyQuery(String column, String text, float similarity)
      throws ParseException {
    List<Words.Span> words = Words.spansIn(text);
    if (words.isEmpty()) {
      return getFieldQuery(column, text, true);
    } else if (words.size() > 1) {
      throw spansWords("A search with ~", text, "Search for each word by itself.");
    } else if (similarity > FuzzyQuery.defaultMaxEdits) {
      throw new ParseException("A misspelt word can differ by at most two letters. Write ~2.");
    }
    String word = text.substring(words.get(0).start(), words.get(0).end());
    return inColumn(column, field -> super.getFuzzyQuery(field, word, similarity));
  }

  private static ParseException spansWords(String what, String text, String remedy) {
    return new ParseException(
        "%s finds single words, and %s is not one. %s".formatted(what, text, remedy));
  }

  /** Lucene would keep only the fifty nearest words of each index file. */
  @Override
  protected Query newFuzzyQuery(Term term, float similarity, int prefixLength) {
    FuzzyQuery nearest = (FuzzyQuery) super.newFuzzyQuery(term, similarity, prefixLength);
    return new FuzzyQuery(
        term,
        nearest.getMaxEdits(),
        prefixLength,
        FuzzyQuery.defaultMaxExpansions,
        true,
        MultiTermQuery.CONSTANT_SCORE_REWRITE);
  }
}
