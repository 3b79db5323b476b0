package io.carbyne.core.scan;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.index.IndexSearch;
import io.carbyne.core.index.IndexUse;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.SchemaMapping;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.file.RowRange;
import io.carbyne.format.file.ScanMetrics;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Match;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.BatchReader;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The rows of some segments that pass a filter. It prunes by the statistics of segments and
 * blocklets and then by indexes, the first time that it is asked; files prune their own pages.
 */
public final class TableScan {
  private static final long NO_LIMIT = Long.MAX_VALUE;

  private final TableReader table;
  private final Snapshot snapshot;
  private final List<SegmentRows> segments;
  private final Filter filter;
  private final List<SegmentView> views;
  private final long limit;
  private final @Nullable TopNPruning top;
  private volatile @Nullable IndexedRanges pruned;

  /**
   * What {@link ScanEstimates} has sampled of the filter, or -1. Planning asks for it several
   * times.
   */
  volatile double sampledSelectivity = -1;

  /** How much is left to read after pruning by statistics and indexes. */
  public record Pruning(
      int segments, int segmentsRead, long files, long filesRead, long blockletsRead, long rows) {}

  private TableScan(
      TableReader table,
      Snapshot snapshot,
      List<SegmentRows> segments,
      List<SegmentView> views,
      Filter filter,
      long limit,
      @Nullable TopNPruning top) {
    this.table = table;
    this.snapshot = snapshot;
    this.segments = segments;
    this.filter = filter;
    this.limit = limit;
    this.top = top;
    this.views = views;
  }

  static TableScan of(TableReader table, Snapshot snapshot, List<Segment> segments) {
    Map<Integer, SchemaMapping> mappings = new HashMap<>();
    Map<String, Integer> firstFiles = RowAddresses.firstFiles(snapshot, segments);
    List<SegmentRows> rows = new ArrayList<>();
    for (Segment segment : segments) {
      SchemaMapping mapping = mappings.computeIfAbsent(segment.schema(), snapshot::mapping);
      rows.add(
          new SegmentRows(
              segment, mapping, Objects.requireNonNull(firstFiles.get(segment.id())), null));
    }
    return over(table, snapshot, rows);
  }

  static TableScan over(TableReader table, Snapshot snapshot, List<SegmentRows> rows) {
    Filter all = Filter.alwaysTrue();
    return new TableScan(
        table, snapshot, rows, mayMatch(table, rows.stream(), all), all, NO_LIMIT, null);
  }

  private static List<SegmentView> mayMatch(
      TableReader table, Stream<SegmentRows> segments, Filter filter) {
    return segments
        .map(rows -> new SegmentView(table, rows, filter))
        .filter(view -> view.match() != Match.NONE)
        .toList();
  }

  /** The rows that also pass another filter. It must come before any limit. */
  public TableScan where(Filter more) {
    if (isLimited()) {
      throw new IllegalStateException("A filter cannot follow a limit");
    }
    Filter both = Filter.and(List.of(filter, more));
    List<SegmentView> left = mayMatch(table, views.stream().map(view -> view.rows), both);
    return new TableScan(table, snapshot, segments, left, both, NO_LIMIT, null);
  }

  /** At least this many of the rows, if there are so many. */
  public TableScan limit(long count) {
    if (count >= Integer.MAX_VALUE) {
      return this;
    }
    List<BlockletRange> sure = ranges().stream().filter(BlockletRange::givesEveryRow).toList();
    return narrowed(rowCount(sure) >= count ? window(sure, 0, count) : ranges(), count, null);
  }

  /** Exactly the rows at these places of the scan's order, if statistics can find them. */
  public Optional<TableScan> page(long offset, long count) {
    return top == null && ranges().stream().allMatch(BlockletRange::givesEveryRow)
        ? Optional.of(narrowed(window(ranges(), offset, count), count, null))
        : Optional.empty();
  }

  /**
   * A sample of {@code count} stored rows, starting at a fraction {@code place} of the way through
   * the scan.
   */
  public TableScan sample(double place, int count) {
    return narrowed(window(ranges(), (long) (place * rowCount(ranges())), count), count, null);
  }

  /** Some rows, among which are the first {@code count} in an order. They come in no order. */
  public TableScan top(List<ColumnOrder> order, long count) {
    TopNPruning first = new TopNPruning(order, count);
    TableScan bounded = where(first.bound(ranges()));
    return bounded.narrowed(first.trim(bounded.ranges()), NO_LIMIT, first);
  }

  /** The files that are left to read. */
  public List<FileScanTask> files() {
    return BlockletRange.byFile(ranges()).stream()
        .map(some -> new FileScanTask(this, some))
        .toList();
  }

  /** The rows in some of its {@link #files}. */
  public TableScan inFiles(List<FileScanTask> files) {
    return narrowed(files.stream().flatMap(file -> file.ranges().stream()).toList(), limit, top);
  }

  private TableScan narrowed(
      List<BlockletRange> kept, long newLimit, @Nullable TopNPruning newTop) {
    TableScan scan = new TableScan(table, snapshot, segments, views, filter, newLimit, newTop);
    scan.pruned = new IndexedRanges(kept, pruned().uses());
    return scan;
  }

  private static List<BlockletRange> window(List<BlockletRange> ranges, long offset, long count) {
    List<BlockletRange> kept = new ArrayList<>();
    long before = 0;
    for (BlockletRange range : ranges) {
      long start = range.rows().from() + offset - before;
      kept.add(range.within(start, start + count));
      before += range.rows().size();
    }
    kept.removeIf(range -> range.rows().size() == 0);
    return kept;
  }

  public boolean isLimited() {
    return limit != NO_LIMIT || top != null;
  }

  public Filter filter() {
    return filter;
  }

  /** The segments whose statistics do not rule them out. */
  List<SegmentView> views() {
    return views;
  }

  List<BlockletRange> ranges() {
    return pruned().ranges();
  }

  private IndexedRanges pruned() {
    IndexedRanges known = pruned;
    if (known == null) {
      known = prune(views);
      pruned = known;
    }
    return known;
  }

  private IndexedRanges prune(List<SegmentView> some) {
    table.files().prefetch(some.stream().map(view -> view.segment).toList());
    return IndexedRanges.of(
        table,
        snapshot,
        filter,
        some.stream()
            .flatMap(view -> view.ranges().stream())
            .filter(BucketPruning.of(snapshot.definition(), filter))
            .toList());
  }

  /**
   * The blocklet ranges of some of the scan's segments. If no index applies, the other segments'
   * manifests are not read.
   */
  List<BlockletRange> rangesOf(List<SegmentView> some) {
    if (some.isEmpty() || !IndexSearch.mayHelp(snapshot, filter)) {
      return prune(some).ranges();
    }
    Set<SegmentView> wanted = Set.copyOf(some);
    return ranges().stream().filter(range -> wanted.contains(range.view())).toList();
  }

  /** What each of the table's indexes does for it, or why it does nothing. */
  public List<IndexUse> indexUses() {
    return snapshot.derived().dataMaps().stream().anyMatch(DataMap::isIndex)
        ? pruned().uses().get()
        : List.of();
  }

  TableReader table() {
    return table;
  }

  static long candidates(List<BlockletRange> ranges) {
    return ranges.stream().mapToLong(BlockletRange::candidates).sum();
  }

  static long rowCount(List<BlockletRange> ranges) {
    return ranges.stream().mapToLong(range -> range.rows().size()).sum();
  }

  /** The row count of the segments that the scan may read. No file is opened. */
  public long maxRows() {
    return views.stream().mapToLong(view -> view.segment.live().rows()).sum();
  }

  public Pruning pruning() {
    return new Pruning(
        segments.size(),
        (int) ranges().stream().map(BlockletRange::view).distinct().count(),
        segments.stream().mapToLong(rows -> rows.segment().live().files()).sum(),
        ranges().stream().map(range -> range.file().path()).distinct().count(),
        ranges().size(),
        candidates(ranges()));
  }

  /** Splits of even cost, enough to keep this many tasks busy if there is that much to read. */
  public List<RowSplit> splits(Schema projection, int parallelism) {
    Set<Integer> fieldIds = new HashSet<>(filter.columnIds());
    fieldIds.addAll(projection.byId().keySet());
    TopNBound bound = top == null ? null : top.boundInTasks(this, projection);
    return new SplitPlanner(fieldIds)
        .plan(ranges(), parallelism).stream()
            .map(some -> split(projection, some).boundedBy(bound))
            .toList();
  }

  /**
   * Does some work on each split: in this thread if the scan is little, and else in an engine's
   * tasks.
   */
  public <R extends Serializable> List<R> mapSplits(
      Schema projection, Tasks tasks, Tasks.Work<RowSplit, R> work) {
    Tasks chosen = new LocalReads(this).isQuickToFilter() ? Tasks.IN_THREAD : tasks;
    return chosen.map(splits(projection, chosen.parallelism()), work);
  }

  public boolean hasRows(Tasks tasks) {
    return mapSplits(Schema.of(), tasks, TableScan::hasRows).contains(true);
  }

  private static boolean hasRows(RowSplit split) {
    try (BatchReader batches = split.open(new ScanMetrics())) {
      return Stream.iterate(batches.next(), Objects::nonNull, batch -> batches.next())
          .anyMatch(batch -> batch.rowCount() > 0);
    }
  }

  /** Reads everything in this thread. */
  public BatchReader read(Schema projection) {
    return read(projection, ranges());
  }

  BatchReader read(Schema projection, List<BlockletRange> some) {
    return table.open(split(projection, some));
  }

  RowSplit split(Schema projection, List<BlockletRange> some) {
    List<RowSplit.Part> parts = new ArrayList<>();
    for (int from = 0, to; from < some.size(); from = to) {
      BlockletRange first = some.get(from);
      for (to = from + 1; to < some.size() && continues(some.get(to - 1), some.get(to)); ) {
        to++;
      }
      SegmentView view = first.view();
      RowRange rows = new RowRange(first.rows().from(), some.get(to - 1).rows().to());
      RoaringBitmap chosen = first.chosenRows();
      parts.add(
          new RowSplit.Part(
              first.file().path(),
              first.file().length(),
              first.file().footerChecksum(),
              view.rows.firstFile() + first.file().number(),
              first.choice(),
              chosen == null ? null : chosen.selectRange(rows.from(), rows.to()),
              rows,
              view.mapping,
              first.filter(),
              top != null && top.startsFilesOf(view.segment) ? top.count() : NO_LIMIT));
    }
    return new RowSplit(table.storage(), projection, parts, limit, null);
  }

  private static boolean continues(BlockletRange before, BlockletRange after) {
    return before.sharesFileWith(after)
        && isNothingBetween(before, after)
        && before.allPass() == after.allPass();
  }

  private static boolean isNothingBetween(BlockletRange before, BlockletRange after) {
    RoaringBitmap chosen = before.chosenRows();
    int from = before.rows().to();
    int to = after.rows().from();
    return from == to || (from < to && chosen != null && !chosen.intersects(from, (long) to));
  }
}
