package io.carbyne.index.text;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.index.MultiTerms;
import org.apache.lucene.index.Term;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.BoostQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.MatchNoDocsQuery;
import org.apache.lucene.search.MultiPhraseQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.QueryVisitor;
import org.apache.lucene.search.WildcardQuery;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * A phrase whose words may have wildcards. Running it expands each pattern to all the words that
 * match, so it is run only on single rows. An index is searched for the {@link #candidates}
 * instead.
 */
final class PatternPhraseQuery extends Query {
  private final List<WildcardQuery> words;

  PatternPhraseQuery(List<WildcardQuery> words) {
    this.words = List.copyOf(words);
  }

  /** A query with no such phrase, that finds at least the rows that the given one does. */
  static Query candidates(Query query) {
    return bound(query, true);
  }

  /**
   * Returns a query that finds a superset of the rows if {@code upper} is set, and otherwise a
   * subset. A negation swaps the two.
   */
  private static Query bound(Query query, boolean upper) {
    if (query instanceof BoostQuery boosted) {
      return new BoostQuery(bound(boosted.getQuery(), upper), boosted.getBoost());
    }
    BooleanQuery.Builder bound = new BooleanQuery.Builder();
    if (query instanceof BooleanQuery group) {
      for (BooleanClause clause : group) {
        bound.add(bound(clause.getQuery(), upper != clause.isProhibited()), clause.getOccur());
      }
      return bound.build();
    } else if (query instanceof PatternPhraseQuery phrase) {
      phrase.words.forEach(word -> bound.add(word, BooleanClause.Occur.FILTER));
      return upper ? bound.build() : new MatchNoDocsQuery();
    }
    return query;
  }

  @Override
  public Query rewrite(IndexSearcher searcher) throws IOException {
    MultiPhraseQuery.Builder phrase = new MultiPhraseQuery.Builder();
    for (WildcardQuery word : words) {
      Terms all = MultiTerms.getTerms(searcher.getIndexReader(), word.getField());
      TermsEnum fitting = all == null ? TermsEnum.EMPTY : word.getTermsEnum(all);
      List<Term> terms = new ArrayList<>();
      for (BytesRef term = fitting.next(); term != null; term = fitting.next()) {
        terms.add(new Term(word.getField(), term));
      }
      if (terms.isEmpty()) {
        return new MatchNoDocsQuery();
      }
      phrase.add(terms.toArray(Term[]::new));
    }
    return phrase.build();
  }

  @Override
  public void visit(QueryVisitor visitor) {
    words.forEach(word -> word.visit(visitor));
  }

  @Override
  public String toString(String field) {
    return words.toString();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PatternPhraseQuery that && words.equals(that.words);
  }

  @Override
  public int hashCode() {
    return words.hashCode();
  }
}
