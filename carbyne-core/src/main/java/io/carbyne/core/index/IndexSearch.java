package io.carbyne.core.index;

import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.filter.Filter;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.roaringbitmap.RoaringBitmap;

/**
 * Searches a table's indexes for one scan's filter, and combines their rows through AND and OR. A
 * file that an index does not cover, or whose index cannot be read, simply keeps its filter.
 */
public final class IndexSearch {
  private final List<CandidateFile> files;
  private final Filter filter;
  private final List<DataMap> indexes;
  private final Map<DataMap, IndexSearcher> searchers = new LinkedHashMap<>();

  IndexSearch(TableIndexes table, Snapshot snapshot, Filter filter, List<CandidateFile> files) {
    this.files = files;
    this.filter = filter;
    this.indexes = snapshot.derived().dataMaps().stream().filter(DataMap::isIndex).toList();
    List<DataMap> useful = indexes.stream().filter(index -> isOnColumnOf(filter, index)).toList();
    if (!files.isEmpty() && !useful.isEmpty()) {
      RowBudget budget = new RowBudget(table.tasks.resultLimit().bytes());
      for (DataMap index : useful) {
        searchers.put(index, new IndexSearcher(table, snapshot, index, files, budget));
      }
    }
  }

  /** Whether some index has a column that the filter reads. */
  public static boolean mayHelp(Snapshot snapshot, Filter filter) {
    return snapshot.derived().dataMaps().stream()
        .anyMatch(dataMap -> dataMap.isIndex() && isOnColumnOf(filter, dataMap));
  }

  public static boolean isIndexed(Snapshot snapshot, int columnId) {
    return snapshot.derived().dataMaps().stream()
        .anyMatch(dataMap -> dataMap.isIndex() && dataMap.columnIds().contains(columnId));
  }

  private static boolean isOnColumnOf(Filter filter, DataMap index) {
    return !Collections.disjoint(index.columnIds(), filter.columnIds());
  }

  /** Returns, for each file, the matching rows and the filter that remains to be tested. */
  public List<IndexResult> run() {
    return List.of(search(filter));
  }

  static List<Filter> partsOf(Filter filter) {
    return filter instanceof Filter.And and ? and.operands() : List.of(filter);
  }

  private IndexResult[] search(Filter conjunction) {
    IndexResult[] found = new IndexResult[files.size()];
    boolean never = conjunction instanceof Filter.Constant && conjunction != Filter.Constant.TRUE;
    Arrays.fill(found, new IndexResult(never ? new RoaringBitmap() : null, conjunction));
    List<Filter> parts = partsOf(conjunction);
    searchers.values().forEach(searcher -> searcher.narrow(parts, found));
    for (Filter part : parts) {
      if (Arrays.stream(found).noneMatch(file -> partsOf(file.rest()).contains(part))) {
        continue;
      }
      if (part instanceof Filter.Or or
          && (or.searchesText() || or.operands().stream().allMatch(this::mayBeBounded))) {
        searchAny(or, found);
      } else if (part instanceof Filter.Or) {
        searchers.forEach(
            (index, searcher) -> {
              if (isOnColumnOf(part, index)) {
                searcher.note("another part of the OR has no index");
              }
            });
      }
    }
    return found;
  }

  /**
   * Whether an index might narrow this operand of an OR. If any operand cannot be narrowed, every
   * row must be read.
   */
  private boolean mayBeBounded(Filter operand) {
    return operand instanceof Filter.Constant
        || searchers.keySet().stream().anyMatch(index -> isOnColumnOf(operand, index));
  }

  private void searchAny(Filter.Or or, IndexResult[] found) {
    List<IndexResult[]> operands = or.operands().stream().map(this::search).toList();
    for (int i = 0; i < found.length; i++) {
      int file = i;
      IndexResult any =
          IndexResult.any(or.operands(), operands.stream().map(operand -> operand[file]).toList());
      Filter rest =
          Filter.and(
              partsOf(found[i].rest()).stream()
                  .map(part -> part.equals(or) ? any.rest() : part)
                  .toList());
      found[i] = new IndexResult(found[i].rows(), rest).within(any.rows());
    }
  }

  /** What each index did in {@link #run}, or why it did nothing. */
  public List<IndexUse> report() {
    return indexes.stream().map(this::report).toList();
  }

  private IndexUse report(DataMap index) {
    IndexSearcher searcher = searchers.get(index);
    if (searcher != null) {
      return searcher.report();
    }
    return new IndexUse(
        index.name(),
        isOnColumnOf(filter, index)
            ? "statistics settle the filter"
            : "no filter on its columns reaches the scan",
        null,
        null);
  }
}
