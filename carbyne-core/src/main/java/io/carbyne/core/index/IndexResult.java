package io.carbyne.core.index;

import io.carbyne.core.manifest.BitmapMask;
import io.carbyne.format.filter.Filter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The result of an index search in one data file. A row passes the filter if it is in {@code rows}
 * and passes {@code rest}.
 *
 * @param rows null for all
 */
public record IndexResult(@Nullable RoaringBitmap rows, Filter rest) {
  boolean isEmpty() {
    return rows != null && rows.isEmpty();
  }

  /** Intersects this result with other rows. Null stands for all rows. */
  IndexResult within(@Nullable RoaringBitmap others) {
    return others == null
        ? this
        : new IndexResult(rows == null ? others : RoaringBitmap.and(rows, others), rest);
  }

  /** The union of what was found for each operand of an OR. */
  static IndexResult any(List<Filter> operands, List<IndexResult> each) {
    RoaringBitmap union = new RoaringBitmap();
    List<Filter> tests = new ArrayList<>();
    boolean exact = true;
    for (int i = 0; i < each.size(); i++) {
      IndexResult found = each.get(i);
      if (!found.isEmpty()) {
        if (union != null && found.rows != null) {
          union.or(found.rows);
        } else {
          union = null;
        }
        exact &= found.rest == Filter.Constant.TRUE;
        tests.add(found.asFilter(operands.get(i)));
      }
    }
    return new IndexResult(union, exact ? Filter.alwaysTrue() : Filter.or(tests));
  }

  /** Testing values again is cheaper than sending rows to every task, but searching text is not. */
  private Filter asFilter(Filter original) {
    if (rows == null) {
      return rest;
    }
    return original.searchesText()
        ? Filter.and(List.of(new Filter.Rows(new BitmapMask(rows, true)), rest))
        : original;
  }
}
