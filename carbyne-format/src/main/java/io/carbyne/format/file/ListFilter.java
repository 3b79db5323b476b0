package io.carbyne.format.file;

import io.carbyne.format.file.ColumnPages.PageAddress;
import io.carbyne.format.filter.Filter;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;

/**
 * A condition on an array's or a map's entries. They are tested as a column of their own, on its
 * encoded data, and their bits are then folded into those of the rows.
 */
abstract sealed class ListFilter implements PageFilter {
  private final ColumnPages lists;
  private final ColumnPages child;

  private ListFilter(ColumnPages lists, ColumnPages child) {
    this.lists = lists;
    this.child = child;
  }

  @Override
  public int cost() {
    return 32;
  }

  /** Where each row's entries start and, last, where they all end. */
  final int[] offsets(PageAddress address) {
    return lists.listOffsets(address, child);
  }

  /**
   * Returns the entries that pass, among those of the rows that are still selected. Entries of
   * neighbouring rows may be included.
   */
  static BitSet entriesPassing(PageFilter test, PageAddress address, int[] offsets, long[] rows) {
    int last = offsets.length - 1;
    BitSet entries = new BitSet(offsets[last]);
    for (int word = 0; word < rows.length; word++) {
      if (rows[word] != 0) {
        entries.set(offsets[word * Long.SIZE], offsets[Math.min(last, (word + 1) * Long.SIZE)]);
      }
    }
    return passing(test, address.ofEntries(offsets), entries);
  }

  static BitSet passing(PageFilter test, PageAddress address, BitSet entries) {
    if (entries.isEmpty()) {
      return entries;
    }
    long[] bits =
        Arrays.copyOf(entries.toLongArray(), (address.rows() + Long.SIZE - 1) / Long.SIZE);
    test.apply(address, bits);
    return BitSet.valueOf(bits);
  }

  /**
   * Keeps the rows that have one of the entries or, if not {@code having}, those that have none.
   */
  static void keep(long[] rows, int[] offsets, BitSet entries, boolean having) {
    long[] owners = new long[rows.length];
    int row = 0;
    for (int entry = entries.nextSetBit(0);
        entry >= 0;
        entry = entries.nextSetBit(offsets[++row])) {
      while (offsets[row + 1] <= entry) {
        row++;
      }
      owners[row / Long.SIZE] |= 1L << row;
    }
    for (int word = 0; word < rows.length; word++) {
      rows[word] &= having ? owners[word] : ~owners[word];
    }
  }

  static final class Contains extends ListFilter {
    private final boolean negated;
    private final PageFilter present;

    /**
     * Selects the entries that decide a row: they make the condition true or, if it is negated,
     * keep it from being true.
     */
    private final PageFilter decisive;

    Contains(Filter.Contains filter, IntFunction<ColumnPages> columns) {
      super(columns.apply(filter.listId()), columns.apply(filter.members().columnId()));
      Filter.In members = filter.members();
      negated = filter.negated();
      present = PageFilter.compile(new Filter.IsNull(filter.listId(), true), columns);
      decisive =
          PageFilter.compile(
              negated
                  ? Filter.or(List.of(members, new Filter.IsNull(members.columnId(), false)))
                  : members,
              columns);
    }

    @Override
    public void apply(PageAddress address, long[] bits) {
      present.apply(address, bits);
      int[] offsets = offsets(address);
      keep(bits, offsets, entriesPassing(decisive, address, offsets, bits), !negated);
    }
  }

  static final class AtKey extends ListFilter {
    private final boolean holdsIfAbsent;
    private final PageFilter key;

    /** Selects the values that give a different result from that of a map without the key. */
    private final PageFilter decisive;

    AtKey(Filter.AtKey filter, IntFunction<ColumnPages> columns) {
      super(columns.apply(filter.mapId()), columns.apply(filter.keyId()));
      holdsIfAbsent = filter.holdsIfAbsent();
      key = PageFilter.compile(filter.keyTest(), columns);
      decisive =
          PageFilter.compile(holdsIfAbsent ? filter.test().negate() : filter.test(), columns);
    }

    @Override
    public void apply(PageAddress address, long[] bits) {
      int[] offsets = offsets(address);
      BitSet entries = entriesPassing(key, address, offsets, bits);
      // A map may repeat a key, and only the first counts.
      for (int entry = entries.nextSetBit(0), next = 0;
          entry >= 0;
          entry = entries.nextSetBit(entry + 1)) {
        if (entry < offsets[next]) {
          entries.clear(entry);
        }
        while (offsets[next] <= entry) {
          next++;
        }
      }
      keep(bits, offsets, passing(decisive, address.ofEntries(offsets), entries), !holdsIfAbsent);
    }
  }
}
