package io.carbyne.format.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.format.file.ColumnPages.PageAddress;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.BytesVector;
import io.carbyne.format.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Evaluates a text search on rows that no index covers. */
final class TextFilter implements PageFilter {
  /**
   * Results for short texts are cached, because rows often repeat their text and a look-up is far
   * cheaper than a search.
   */
  private static final int MAX_CACHED = 4096;

  private static final int MAX_CACHED_LENGTH = 1024;

  private final Filter.Text search;
  private final List<FieldReader> columns;
  private final int[] positions = new int[Long.SIZE];
  private final Map<List<@Nullable String>, Boolean> cache = new HashMap<>();
  private @Nullable Predicate<List<@Nullable String>> matcher;

  TextFilter(Filter.Text search, IntFunction<ColumnPages> pages) {
    this.search = search;
    this.columns =
        search.textColumns().stream()
            .map(id -> new FieldReader(Field.of(id, "text", Type.STRING), pages))
            .toList();
  }

  @Override
  public int cost() {
    return 1000;
  }

  @Override
  public void apply(PageAddress address, long[] bits) {
    for (int word = 0; word < bits.length; word++) {
      int count = 0;
      for (long left = bits[word]; left != 0; left &= left - 1) {
        positions[count++] = word * Long.SIZE + Long.numberOfTrailingZeros(left);
      }
      int size = count;
      List<Vector> vectors =
          size == 0
              ? List.of()
              : columns.stream().map(column -> column.read(address, positions, size)).toList();
      for (int row = 0; row < size; row++) {
        if (matches(vectors, row) == search.negated()) {
          bits[word] &= ~(1L << positions[row]);
        }
      }
    }
  }

  private boolean matches(List<Vector> vectors, int row) {
    List<@Nullable String> values = new ArrayList<>(vectors.size());
    long length = 0;
    for (Vector vector : vectors) {
      BytesVector text = (BytesVector) vector;
      values.add(
          text.isNull(row)
              ? null
              : new String(text.data(), text.start(row), text.length(row), UTF_8));
      length += text.length(row);
    }
    if (matcher == null) {
      matcher = search.test().newMatcher();
    }
    if (cache.size() == MAX_CACHED) {
      cache.clear();
    }
    return length > MAX_CACHED_LENGTH
        ? matcher.test(values)
        : cache.computeIfAbsent(values, matcher::test);
  }
}
