package io.carbyne.index.text;

import io.carbyne.api.index.Condition;
import io.carbyne.api.index.Index;
import io.carbyne.api.index.IndexColumn;
import io.carbyne.api.index.IndexFile;
import io.carbyne.api.index.IndexReader;
import io.carbyne.api.index.IndexSource;
import io.carbyne.api.index.TextIndexProvider;
import io.carbyne.api.index.TextQuery;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An index that finds the exact rows for {@code TEXT_MATCH}. */
public final class LuceneProvider implements TextIndexProvider {
  /**
   * The file's version. Raise it when {@link Words} changes too, since a file built with other word
   * boundaries would give wrong results.
   */
  static final int VERSION = 2;

  /** The version in which dots, colons, underscores and the like did not separate words. */
  static final int VERSION_WITH_PUNCTUATION = 1;

  @Override
  public String name() {
    return "lucene";
  }

  /** These properties tune CarbonData's writer. They are accepted, but have no effect here. */
  @Override
  public Set<String> propertyNames() {
    return Set.of("FLUSH_CACHE", "SPLIT_BLOCKLET");
  }

  @Override
  public TextQuery parse(String query, List<String> defaultColumns) {
    return LuceneQuery.parse(query, defaultColumns);
  }

  @Override
  public Index create(List<IndexColumn> columns, Map<String, String> properties) {
    for (IndexColumn column : columns) {
      if (column.type() != IndexColumn.Type.STRING) {
        throw new IllegalArgumentException(
            "Column %s is not a string. Give it a lookup index instead.".formatted(column.name()));
      }
    }
    return new Lucene(columns.size());
  }

  private record Lucene(int columnCount) implements Index {
    @Override
    public List<Condition> choose(List<Condition> offered) {
      return offered.stream()
          .filter(
              condition ->
                  condition instanceof Condition.Text text && text.query() instanceof LuceneQuery)
          .limit(1)
          .toList();
    }

    @Override
    public void build(IndexSource source, OutputStream out) throws IOException {
      LuceneWriter.write(source, columnCount, out);
    }

    @Override
    public IndexReader open(IndexFile file) throws IOException {
      return new LuceneReader(file);
    }
  }
}
