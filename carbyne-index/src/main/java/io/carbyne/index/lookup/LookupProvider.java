package io.carbyne.index.lookup;

import io.carbyne.api.index.Condition;
import io.carbyne.api.index.Index;
import io.carbyne.api.index.IndexColumn;
import io.carbyne.api.index.IndexFile;
import io.carbyne.api.index.IndexProvider;
import io.carbyne.api.index.IndexReader;
import io.carbyne.api.index.IndexSource;
import io.carbyne.index.ByteWriter;
import io.carbyne.index.CountingOutput;
import io.carbyne.index.TableOfContents;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;

/**
 * An index that finds the exact rows for equalities, IN lists, ranges and prefixes. Each of its
 * columns is searched separately.
 */
public final class LookupProvider implements IndexProvider {
  static final int VERSION = 1;

  /** Longer keys are cut to this, and their rows are only candidates. */
  static final int KEY_BYTES = 128;

  @Override
  public String name() {
    return "lookup";
  }

  @Override
  public Index create(List<IndexColumn> columns, Map<String, String> properties) {
    return new Lookup(columns.size());
  }

  private record Lookup(int columnCount) implements Index {
    @Override
    public List<Condition> choose(List<Condition> offered) {
      return offered.stream()
          .filter(
              condition ->
                  condition instanceof Condition.In || condition instanceof Condition.Range)
          .limit(1)
          .toList();
    }

    @Override
    public void build(IndexSource source, OutputStream stream) throws IOException {
      CountingOutput out = new CountingOutput(stream);
      ByteWriter contents = new ByteWriter();
      for (int column = 0; column < columnCount; column++) {
        LeafWriter leaves = new LeafWriter(out);
        source.forEachSorted(column, leaves);
        ByteWriter directory = leaves.finish();
        contents.number(out.position()).number(directory.size()).number(leaves.count());
        directory.writeTo(out);
      }
      TableOfContents.write(contents, VERSION, out);
    }

    @Override
    public IndexReader open(IndexFile file) throws IOException {
      return new LookupReader(file);
    }
  }
}
