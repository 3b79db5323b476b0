package io.carbyne.core.preaggregate;

import io.carbyne.core.aggregate.AggregateSplit;
import io.carbyne.core.exec.ColumnPaths;
import io.carbyne.core.expr.Aggregation;
import io.carbyne.core.expr.Fallback;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.scan.LocalReads;
import io.carbyne.core.scan.TableReader;
import io.carbyne.core.scan.TableScan;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.file.DataFileReader;
import io.carbyne.format.type.Schema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The partial results of an aggregation over a scan's rows. They come from the cheapest
 * pre-aggregate that can give them, for the files that it covers, and from the rows of the others.
 */
public final class AggregateScan {
  /** Stored values that one thread reads in less time than an engine needs to start tasks. */
  private static final long MAX_VALUES_IN_THREAD = 4_000_000;

  private static final int MAX_FILES_IN_THREAD = 16;

  /** Below this many stored rows, it does not matter if the scan could read fewer. */
  private static final long NEGLIGIBLE_ROWS = 100_000;

  private static final System.Logger LOG = System.getLogger(AggregateScan.class.getName());

  private final TableReader table;
  private final TableScan allRows;
  private final TableScan uncoveredRows;
  private final Schema projection;
  private final Aggregation aggregation;
  private final @Nullable Fallback fallback;
  private final @Nullable Candidate chosen;
  private final List<String> notes = new ArrayList<>();

  /**
   * Chooses the pre-aggregate.
   *
   * @param fallback may be null if no expression can fail
   * @param reasons for EXPLAIN: for each pre-aggregate's name, why the engine did not rewrite the
   *     query to match it
   */
  public AggregateScan(
      TableReader table,
      Snapshot snapshot,
      TableScan scan,
      Aggregation aggregation,
      @Nullable Fallback fallback,
      Map<String, String> reasons) {
    this.table = table;
    this.allRows = scan;
    this.projection =
        new ColumnPaths(snapshot.definition().schema(), aggregation.columns()).projection();
    this.aggregation = aggregation;
    this.fallback = fallback;
    List<Candidate> candidates = candidates(snapshot, scan, reasons);
    ToLongFunction<Candidate> rowsRead =
        candidate -> candidate.storedRows() + scan.inFiles(candidate.uncovered()).pruning().rows();
    candidates.sort(
        Comparator.comparingLong(rowsRead)
            .thenComparing(candidate -> candidate.definition().keys().size()));
    boolean pays =
        !candidates.isEmpty()
            && rowsRead.applyAsLong(candidates.get(0))
                <= Math.max(NEGLIGIBLE_ROWS, scan.pruning().rows());
    chosen = pays ? candidates.remove(0) : null;
    uncoveredRows = chosen == null ? scan : scan.inFiles(chosen.uncovered());
    for (Candidate other : candidates) {
      notes.add(
          skips(
              other.dataMap(),
              chosen == null
                  ? "the scan reads fewer rows without it"
                  : chosen.dataMap().name() + " is no larger"));
    }
    if (chosen != null) {
      TableScan.Pruning before = scan.pruning();
      TableScan.Pruning after = uncoveredRows.pruning();
      notes.add(
          0,
          "uses: %s (covers %s of %s files, with %s rows of its own; files %s -> %s, blocklets %s -> %s, rows %s -> %s)"
              .formatted(
                  chosen.dataMap().name(),
                  chosen.coveredFiles(),
                  before.filesRead(),
                  chosen.storedRows(),
                  before.filesRead(),
                  after.filesRead(),
                  before.blockletsRead(),
                  after.blockletsRead(),
                  before.rows(),
                  after.rows()));
    }
  }

  /** The same partial results, all from the table's rows. */
  private AggregateScan(AggregateScan other) {
    table = other.table;
    allRows = other.allRows;
    uncoveredRows = other.allRows;
    projection = other.projection;
    aggregation = other.aggregation;
    fallback = other.fallback;
    chosen = null;
  }

  private List<Candidate> candidates(
      Snapshot snapshot, TableScan scan, Map<String, String> reasons) {
    List<Candidate> candidates = new ArrayList<>();
    for (DataMap dataMap : preAggregates(snapshot)) {
      try {
        candidates.add(Candidate.of(dataMap, snapshot, scan, aggregation));
      } catch (Rollup.Mismatch e) {
        notes.add(
            skips(dataMap, reasons.getOrDefault(dataMap.name(), String.valueOf(e.getMessage()))));
      } catch (CarbyneException e) {
        if (e.code() != ErrorCode.FORMAT_TOO_NEW) {
          throw e;
        }
        notes.add(skips(dataMap, "a later release defined it"));
      }
    }
    return candidates;
  }

  public static List<DataMap> preAggregates(Snapshot snapshot) {
    return snapshot.derived().dataMaps().stream().filter(dataMap -> !dataMap.isIndex()).toList();
  }

  /** For EXPLAIN, where no pre-aggregate is even tried: a clause for each. */
  public static List<String> skipsAll(Snapshot snapshot, UnaryOperator<String> reasonByName) {
    return preAggregates(snapshot).stream()
        .map(dataMap -> skips(dataMap, reasonByName.apply(dataMap.name())))
        .toList();
  }

  private static String skips(DataMap dataMap, String reason) {
    return "skips: %s (%s)".formatted(dataMap.name(), reason);
  }

  /** For EXPLAIN: the pre-aggregate that is used, and why each other one is not. */
  public List<String> notes() {
    return notes;
  }

  public boolean usesPreAggregate() {
    return chosen != null;
  }

  /**
   * The name of the pre-aggregate that is used, if merging its bitmaps might take more heap than an
   * engine has to spare.
   *
   * @param groups how many groups the engine holds at once
   */
  public Optional<String> outgrows(long bytes, int groups) {
    if (chosen == null) {
      return Optional.empty();
    }
    boolean fits;
    try {
      fits = new BitmapMemory(table, allRows, aggregation, chosen, groups).fitsIn(bytes);
    } catch (CarbyneException e) {
      warnUnreadable(chosen, e);
      fits = false;
    }
    return fits ? Optional.empty() : Optional.of(chosen.dataMap().name());
  }

  /**
   * Runs some work on this scan. If the work fails while using a pre-aggregate, runs it again on
   * the table's rows.
   */
  public <T> T orFromRows(Function<AggregateScan, T> work) {
    try {
      return work.apply(this);
    } catch (CarbyneException e) {
      if (chosen == null) {
        throw e;
      }
      T result = work.apply(new AggregateScan(this));
      warnUnreadable(chosen, e);
      return result;
    }
  }

  private static void warnUnreadable(Candidate stored, CarbyneException failure) {
    Throwable cause = failure;
    while (cause.getCause() instanceof CarbyneException inner) {
      cause = inner;
    }
    LOG.log(
        System.Logger.Level.WARNING,
        "The %s cannot be read, so the table's rows are read instead, until REBUILD DATAMAP %s replaces it. %s"
            .formatted(stored.dataMap(), stored.dataMap().name(), cause.getMessage()));
  }

  /** Fails if a file of the pre-aggregate is missing, cut short or damaged at either end. */
  public AggregateScan checkFiles() {
    if (chosen != null) {
      chosen.inEachFile(table, DataFileReader::schema);
    }
    return this;
  }

  public Aggregation aggregation() {
    return aggregation;
  }

  /** The approximate number of rows read, which bounds the number of results. */
  public long maxRows() {
    return uncoveredRows.pruning().rows() + (chosen == null ? 0 : chosen.storedRows());
  }

  /** Whether the work is small enough to run in the calling thread. */
  public boolean isLittle() {
    boolean littleStored =
        chosen == null
            || (chosen.tags().size() <= MAX_FILES_IN_THREAD
                && chosen.storedRows() * (1 + aggregation.inputs().size()) <= MAX_VALUES_IN_THREAD);
    return littleStored && new LocalReads(uncoveredRows).isLittle(projection);
  }

  /** Splits that aggregate some of the scan's rows, and use no pre-aggregate. */
  public List<AggregateSplit> splitsOf(TableScan rows, int parallelism) {
    return rows.splits(projection, parallelism).stream()
        .map(split -> new AggregateSplit(new AggregateSplit.OfTable(split), aggregation, fallback))
        .toList();
  }

  public List<AggregateSplit> splits(int parallelism) {
    return Stream.concat(
            splitsOf(uncoveredRows, parallelism).stream(),
            chosen == null ? Stream.empty() : chosen.splits(table.storage()).stream())
        .toList();
  }
}
