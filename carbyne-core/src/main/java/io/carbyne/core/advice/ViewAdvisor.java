package io.carbyne.core.advice;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.expr.Aggregation;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.TimeFunction;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.PartitionField;
import io.carbyne.core.plan.Advice;
import io.carbyne.core.plan.PartialScanNode;
import io.carbyne.core.preaggregate.PreAggregate;
import io.carbyne.core.preaggregate.PreAggregateMatch;
import io.carbyne.core.scan.FileScanTask;
import io.carbyne.format.filter.Statistics;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the smallest pre-aggregate that would answer an aggregate. It is grouped by the filter's
 * columns too, so it also answers for other values of those.
 *
 * @param zone in which the engine truncates timestamps
 */
record ViewAdvisor(ScanProfile scan, PartialScanNode query, ZoneId zone) {
  /**
   * Every write and delete must keep a pre-aggregate up to date, so it has to gain more than an
   * order does.
   */
  private static final int MIN_GAIN = 10;

  private static final List<TimeFunction> COARSEST_FIRST =
      List.of(TimeFunction.MONTH, TimeFunction.DAY, TimeFunction.HOUR, TimeFunction.MINUTE);

  static PreAggregateMatch matchOf(PartialScanNode query) {
    return new PreAggregateMatch(
        query.scan().target().snapshot(),
        query.scan().requestedRows(),
        query.partials().aggregation());
  }

  Optional<Advice> advise() {
    PreAggregateMatch match = matchOf(query);
    long rowsNow = query.usesPreAggregate() ? query.rowsToRead() : scan.rowsRead;
    Optional<DataMap> existing =
        scan.snapshot.derived().dataMaps().stream().filter(match::isAnsweredBy).findFirst();
    if (existing.isPresent()) {
      List<Expr> keys = PreAggregate.of(existing.get(), scan.snapshot.definition().schema()).keys();
      return scan.refresh(existing.get(), rowsNow, storedRows(keys))
          .filter(advice -> advice.gain() >= Advisor.MIN_GAIN);
    }
    return spellings(match)
        .filter(
            keys ->
                match.isAnsweredBy(
                    new PreAggregate(List.of(), exprs(keys), match.wanted().measures())))
        .findFirst()
        .map(
            keys ->
                ScanProfile.advice(
                    new Advice.NewView(keys),
                    rowsNow,
                    storedRows(exprs(keys)),
                    "The query aggregates many rows into few groups, which a view would store. Each write would also build the view."))
        .filter(advice -> advice.gain() >= MIN_GAIN && scan.hasRoomForDataMap());
  }

  /** The keys that could serve, from the fewest groups to the most. */
  private Stream<List<Advice.ViewKey>> spellings(PreAggregateMatch match) {
    Set<Integer> ids = new HashSet<>(match.filter().columnIds());
    Stream.concat(match.wanted().keys().stream(), match.wanted().conditions().stream())
        .flatMap(Expr::columns)
        .forEach(column -> ids.add(column.slot()));
    List<Field> columns =
        scan.snapshot.definition().schema().fields().stream()
            .filter(column -> ids.contains(column.id()) && !column.type().isNested())
            .limit(Aggregation.MAX_KEYS)
            .toList();
    return Stream.concat(
        COARSEST_FIRST.stream().map(unit -> keys(columns, unit)), Stream.of(keys(columns, null)));
  }

  private static List<Advice.ViewKey> keys(List<Field> columns, @Nullable TimeFunction unit) {
    return columns.stream()
        .map(
            column ->
                new Advice.ViewKey(column, column.type().equals(Type.TIMESTAMP) ? unit : null))
        .toList();
  }

  private List<Expr> exprs(List<Advice.ViewKey> keys) {
    return keys.stream().map(this::expr).toList();
  }

  private Expr expr(Advice.ViewKey key) {
    Expr column = Expr.Column.of(key.column());
    TimeFunction unit = key.unit();
    return unit == null ? column : new Expr.Time(unit, column, zone.normalized());
  }

  /** A pre-aggregate has a row for each group of each data file. */
  private double storedRows(List<Expr> keys) {
    List<FileScanTask> files = query.scan().rows().files();
    if (files.isEmpty()) {
      return 0;
    }
    List<Expr> constants =
        scan.snapshot.definition().partitioning().stream()
            .filter(PartitionField::isIdentity)
            .<Expr>map(level -> Expr.Column.of(level.column()))
            .toList();
    List<Expr> varying = keys.stream().filter(key -> !constants.contains(key)).toList();
    long rowsPerFile =
        files.stream().mapToLong(file -> file.file().rowCount()).sum() / files.size();
    long sampled = scan.groups(varying, rowsPerFile);
    // A sample overrates keys that come in runs, as times do, so each file's range of times bounds
    // it.
    Map<Boolean, List<Expr>> byKind =
        varying.stream().collect(Collectors.partitioningBy(ViewAdvisor::isTruncatedTime));
    List<Expr> times = requireNonNull(byKind.get(true));
    long others =
        times.isEmpty() ? sampled : scan.groups(requireNonNull(byKind.get(false)), rowsPerFile);
    return files.stream()
        .mapToDouble(
            file ->
                Math.min(
                    (double) sampled,
                    times.stream()
                        .mapToDouble(time -> unitsIn(file, (Expr.Time) time))
                        .reduce((double) others, (a, b) -> a * b)))
        .sum();
  }

  private static boolean isTruncatedTime(Expr key) {
    return key instanceof Expr.Time time
        && time.function().truncates()
        && time.input() instanceof Expr.Column column
        && column.type().equals(Type.TIMESTAMP);
  }

  /** At most about how many values a truncated time has in a file. */
  private static double unitsIn(FileScanTask file, Expr.Time time) {
    Statistics range = file.statistics(((Expr.Column) time.input()).slot());
    if (!(range.min() instanceof Value.Integral min && range.max() instanceof Value.Integral max)) {
      return 1;
    }
    long unitSeconds =
        time.function() == TimeFunction.MONTH
            ? ChronoUnit.MONTHS.getDuration().toSeconds()
            : time.function().secondsUpToDay();
    return 1
        + Math.ceil(
            ((double) max.value() - min.value()) / TimeFunction.MICROS_PER_SECOND / unitSeconds);
  }
}
