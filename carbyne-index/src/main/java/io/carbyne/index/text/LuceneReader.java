package io.carbyne.index.text;

import io.carbyne.api.index.Condition;
import io.carbyne.api.index.IndexFile;
import io.carbyne.api.index.IndexReader;
import io.carbyne.api.index.OutdatedIndexException;
import io.carbyne.index.TableOfContents;
import java.io.IOException;
import java.util.List;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.search.Weight;

/**
 * Searches one file. It never answers {@code TOO_MANY}, since a scan would have to split every row
 * into words.
 */
final class LuceneReader implements IndexReader {
  /** Lucene keeps its terms in the file, and only buffers in memory. */
  private static final long RETAINED_BYTES = 128 << 10;

  private final IndexSearcher searcher;

  LuceneReader(IndexFile file) throws IOException {
    if (TableOfContents.version(file) == LuceneProvider.VERSION_WITH_PUNCTUATION) {
      throw new OutdatedIndexException("an older release split its text into other words");
    }
    searcher = new IndexSearcher(DirectoryReader.open(new PackedDirectory(file)));
    searcher.setQueryCache(null);
  }

  @Override
  public long retainedBytes() {
    return RETAINED_BYTES;
  }

  @Override
  public Answer search(List<Condition> conditions, Rows found) throws IOException {
    Condition.Text text = (Condition.Text) conditions.get(0);
    Query query = ((LuceneQuery) text.query()).toLucene(text.columns()::get);
    Query candidates = PatternPhraseQuery.candidates(query);
    Weight weight =
        searcher.createWeight(searcher.rewrite(candidates), ScoreMode.COMPLETE_NO_SCORES, 1);
    for (LeafReaderContext segment : searcher.getLeafContexts()) {
      Scorer scorer = weight.scorer(segment);
      DocIdSetIterator rows = scorer == null ? DocIdSetIterator.empty() : scorer.iterator();
      for (int row = rows.nextDoc(); row != DocIdSetIterator.NO_MORE_DOCS; row = rows.nextDoc()) {
        found.add(segment.docBase + row);
      }
    }
    return candidates.equals(query) ? Answer.EXACT : Answer.CANDIDATES;
  }
}
