package io.carbyne.format.file;

import io.carbyne.format.file.ColumnPages.PageAddress;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Match;
import io.carbyne.format.storage.InputFile;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * Prefetches pages for a scan of a remote file. The filter's columns and the projected columns are
 * prefetched separately.
 */
final class PagePrefetch {
  private final Lookahead forFilter;
  private final Lookahead forProjection;

  PagePrefetch(InputFile file, Schema projection, Filter filter, IntFunction<ColumnPages> columns) {
    List<ColumnPages> filtered = filter.columnIds().stream().map(columns::apply).toList();
    List<ColumnPages> projected = new ArrayList<>();
    projection.fields().forEach(field -> addWithChildren(field, columns, projected));
    List<ColumnPages> projectedOnly = new ArrayList<>(projected);
    projectedOnly.removeAll(filtered);

    Function<PageAddress, Match> match =
        page -> filter.match(id -> columns.apply(id).statistics(page));
    forFilter =
        new Lookahead(file, page -> match.apply(page) == Match.SOME ? filtered : List.of(), true);
    forProjection =
        new Lookahead(
            file,
            page ->
                switch (match.apply(page)) {
                  case NONE -> List.of();
                  case SOME -> projectedOnly;
                  case ALL -> projected;
                },
            filtered.isEmpty());
  }

  private static void addWithChildren(
      Field field, IntFunction<ColumnPages> columns, List<ColumnPages> into) {
    into.add(columns.apply(field.id()));
    field.type().children().forEach(child -> addWithChildren(child, columns, into));
  }

  void beforeFilter(PageAddress page, Collection<PageAddress> later) {
    forFilter.reach(page, later);
  }

  /** Prefetches the projected columns, unless the bits show that no row passed the filter. */
  void beforeProjection(PageAddress page, long[] bits, Collection<PageAddress> later) {
    for (long word : bits) {
      if (word != 0) {
        forProjection.reach(page, later);
        return;
      }
    }
  }
}
