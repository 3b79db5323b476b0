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
import java.util.function.Predicate;

/**
 * Prefetches pages for a scan of a remote file. The filter's columns and the projected columns are
 * prefetched separately.
 */
final class PagePrefetch {
  /** If so many of a page's rows pass, the next pages probably have some too. */
  private static final int MANY_ROWS = 16;

  private final Lookahead forFilter;
  private final Lookahead forProjection;
  private final Function<PageAddress, Match> match;

  /** The pages that pass {@code fetchedElsewhere} are left alone. */
  PagePrefetch(
      InputFile file,
      Schema projection,
      Filter filter,
      IntFunction<ColumnPages> columns,
      Predicate<PageAddress> fetchedElsewhere) {
    List<ColumnPages> filtered = filter.columnIds().stream().map(columns::apply).toList();
    List<ColumnPages> projected = new ArrayList<>();
    projection.fields().forEach(field -> addWithChildren(field, columns, projected));
    List<ColumnPages> projectedOnly = new ArrayList<>(projected);
    projectedOnly.removeAll(filtered);

    Function<PageAddress, Match> match =
        page ->
            fetchedElsewhere.test(page)
                ? Match.NONE
                : filter.match(id -> columns.apply(id).statistics(page));
    forFilter = new Lookahead(file, page -> match.apply(page) == Match.SOME ? filtered : List.of());
    forProjection =
        new Lookahead(
            file,
            page ->
                switch (match.apply(page)) {
                  case NONE -> List.of();
                  case SOME -> projectedOnly;
                  case ALL -> projected;
                });
    this.match = match;
    if (filtered.isEmpty()) {
      forProjection.expectNoOther();
    }
  }

  private static void addWithChildren(
      Field field, IntFunction<ColumnPages> columns, List<ColumnPages> into) {
    into.add(columns.apply(field.id()));
    field.type().children().forEach(child -> addWithChildren(child, columns, into));
  }

  void beforeFilter(PageAddress page, Collection<PageAddress> later) {
    forFilter.reach(page, later, /* likely= */ true);
  }

  /** Begins to fetch for a scan that has not started, and that will read all these pages. */
  void start(List<PageAddress> pages) {
    forFilter.expectFullRead();
    forProjection.expectFullRead();
    for (int i = 0; i < pages.size(); i++) {
      Match first = match.apply(pages.get(i));
      if (first != Match.NONE) {
        (first == Match.ALL ? forProjection : forFilter)
            .reach(pages.get(i), pages.subList(i + 1, pages.size()), /* likely= */ true);
        return;
      }
    }
  }

  /** Prefetches the projected columns, unless the bits show that no row passed the filter. */
  void beforeProjection(PageAddress page, long[] bits, Collection<PageAddress> later) {
    int rows = 0;
    for (int word = 0; word < bits.length && rows < MANY_ROWS; word++) {
      rows += Long.bitCount(bits[word]);
    }
    if (rows > 0) {
      forProjection.reach(page, later, rows >= Math.min(MANY_ROWS, page.rows()));
    }
  }
}
