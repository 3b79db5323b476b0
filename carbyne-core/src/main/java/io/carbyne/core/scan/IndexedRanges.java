package io.carbyne.core.scan;

import io.carbyne.core.index.CandidateFile;
import io.carbyne.core.index.IndexResult;
import io.carbyne.core.index.IndexSearch;
import io.carbyne.core.index.IndexUse;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.filter.Filter;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;

/**
 * The blocklet ranges that remain after searching the table's indexes, and a report of what each
 * index did.
 */
record IndexedRanges(List<BlockletRange> ranges, Supplier<List<IndexUse>> uses) {
  static IndexedRanges of(
      TableReader table, Snapshot snapshot, Filter filter, List<BlockletRange> ranges) {
    if (!IndexSearch.mayHelp(snapshot, filter)) {
      return new IndexedRanges(
          ranges, () -> table.indexes().search(snapshot, filter, List.of()).report());
    }
    List<List<BlockletRange>> files = BlockletRange.byFile(ranges);
    List<CandidateFile> candidates =
        files.stream().filter(IndexedRanges::isInDoubt).map(IndexedRanges::candidate).toList();
    IndexSearch search = table.indexes().search(snapshot, filter, candidates);
    Iterator<IndexResult> answers = search.run().iterator();
    List<BlockletRange> left = new ArrayList<>();
    for (List<BlockletRange> file : files) {
      IndexResult found = isInDoubt(file) ? answers.next() : null;
      if (found == null || (found.rows() == null && found.rest().equals(filter))) {
        left.addAll(file);
        continue;
      }
      IndexResult stored =
          new IndexResult(found.rows(), file.get(0).view().mapping.toStored(found.rest()));
      for (BlockletRange range : file) {
        BlockletRange narrowed =
            range.allPass()
                ? range
                : new BlockletRange(
                    range.view(),
                    range.file(),
                    range.choice(),
                    range.blocklet(),
                    range.rows(),
                    false,
                    stored);
        if (narrowed.candidates() > 0) {
          left.add(narrowed);
        }
      }
    }
    return new IndexedRanges(left, search::report);
  }

  private static boolean isInDoubt(List<BlockletRange> file) {
    return !file.stream().allMatch(BlockletRange::allPass);
  }

  private static CandidateFile candidate(List<BlockletRange> file) {
    return new CandidateFile(
        file.get(0).view().segment,
        file.get(0).file(),
        file.stream().filter(range -> !range.allPass()).map(BlockletRange::rows).toList());
  }
}
