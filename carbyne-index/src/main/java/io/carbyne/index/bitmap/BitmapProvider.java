package io.carbyne.index.bitmap;

import io.carbyne.api.index.Condition;
import io.carbyne.api.index.Index;
import io.carbyne.api.index.IndexColumn;
import io.carbyne.api.index.IndexFile;
import io.carbyne.api.index.IndexProvider;
import io.carbyne.api.index.IndexReader;
import io.carbyne.api.index.IndexSource;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;

/**
 * An index that finds the exact rows for equalities, null tests and narrow ranges, and for their
 * combinations with AND, OR and NOT.
 */
public final class BitmapProvider implements IndexProvider {
  static final int VERSION = 1;

  @Override
  public String name() {
    return "bitmap";
  }

  @Override
  public boolean takesArraysAndMaps() {
    return true;
  }

  @Override
  public Index create(List<IndexColumn> columns, Map<String, String> properties) {
    return new Bitmaps(columns);
  }

  private record Bitmaps(List<IndexColumn> columns) implements Index {
    /**
     * A search gives up if a range proves too wide. So a range is searched separately, where it
     * cannot spoil the other conditions.
     */
    @Override
    public List<Condition> choose(List<Condition> offered) {
      List<Condition> sure =
          offered.stream().filter(condition -> answers(condition, false)).toList();
      return sure.isEmpty()
          ? offered.stream().filter(condition -> answers(condition, true)).limit(1).toList()
          : sure;
    }

    private static boolean answers(Condition condition, boolean withRanges) {
      if (condition instanceof Condition.Or or) {
        return or.alternatives().stream()
            .flatMap(List::stream)
            .allMatch(part -> answers(part, withRanges));
      } else if (condition instanceof Condition.Not not) {
        return answers(not.test(), false);
      } else if (condition instanceof Condition.AtKey entry) {
        return answers(entry.test(), withRanges);
      } else if (condition instanceof Condition.Range range) {
        return withRanges && Terms.isUntruncated(range.low()) && Terms.isUntruncated(range.high());
      }
      return condition instanceof Condition.In || condition instanceof Condition.IsNull;
    }

    @Override
    public void build(IndexSource source, OutputStream out) throws IOException {
      BitmapWriter writer = new BitmapWriter(columns, source.memoryBytes(), out);
      source.forEachRow(writer);
      writer.finish();
    }

    @Override
    public IndexReader open(IndexFile file) throws IOException {
      return new BitmapReader(file);
    }
  }
}
