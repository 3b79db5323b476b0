package io.carbyne.format.file;

import io.carbyne.format.file.ColumnPages.PageAddress;
import io.carbyne.format.filter.Filter;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/**
 * A filter compiled for one file. Each part tests only the rows whose result is still undecided.
 */
sealed interface PageFilter
    permits PageFilter.All,
        PageFilter.Any,
        PageFilter.SelectedRows,
        LeafFilter,
        ListFilter,
        TextFilter {
  /** Clears the bit of each row for which the filter is not true. */
  void apply(PageAddress address, long[] bits);

  /** The relative cost of the filter. Cheap parts run first, so that costly ones see fewer rows. */
  int cost();

  static PageFilter compile(Filter filter, IntFunction<ColumnPages> columns) {
    return filter.accept(new PageFilterCompiler(columns));
  }

  private static boolean isEmpty(long[] bits) {
    for (long word : bits) {
      if (word != 0) {
        return false;
      }
    }
    return true;
  }

  record All(List<PageFilter> parts) implements PageFilter {
    @Override
    public void apply(PageAddress address, long[] bits) {
      for (int i = 0; i < parts.size() && !isEmpty(bits); i++) {
        parts.get(i).apply(address, bits);
      }
    }

    @Override
    public int cost() {
      return parts.stream().mapToInt(PageFilter::cost).sum();
    }
  }

  record Any(List<PageFilter> parts) implements PageFilter {
    @Override
    public void apply(PageAddress address, long[] bits) {
      long[] undecided = bits.clone();
      Arrays.fill(bits, 0);
      for (int i = 0; i < parts.size() && !isEmpty(undecided); i++) {
        long[] passed = undecided.clone();
        parts.get(i).apply(address, passed);
        for (int word = 0; word < bits.length; word++) {
          bits[word] |= passed[word];
          undecided[word] &= ~passed[word];
        }
      }
    }

    @Override
    public int cost() {
      return parts.stream().mapToInt(PageFilter::cost).sum();
    }
  }

  record SelectedRows(Filter.Rows.Selection rows) implements PageFilter {
    @Override
    public void apply(PageAddress address, long[] bits) {
      rows.narrow(address.firstRow(), address.firstRow() + address.rows(), bits);
    }

    @Override
    public int cost() {
      return 0;
    }
  }
}
