package io.carbyne.core.preaggregate;

import io.carbyne.core.aggregate.ColumnRange;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.TimeFunction;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.filter.Statistics;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Derives expressions and filters from a stored key that is a function of time. Units of one zone
 * can straddle those of another, or a change of its clocks, so the zones' rules are checked over
 * the table's times.
 */
record TimeKey(Expr.Time key, Snapshot snapshot) {
  private static final long SECONDS_PER_DAY = 86_400;

  /** Each zone's rules repeat year after year long before this. */
  private static final Instant LAST_CHANGE_OF_RULES = Instant.parse("2100-01-01T00:00:00Z");

  private static final Duration TWO_YEARS = Duration.ofDays(731);

  /** The expression that a chain of time functions starts from. */
  static Expr source(Expr expr) {
    return expr instanceof Expr.Time time ? source(time.input()) : expr;
  }

  /**
   * The wanted expression over the key's stored column, or null if the key does not determine it.
   */
  @Nullable Expr derive(Expr.Time wanted, Expr stored) {
    TimeFunction unit = key.function() == TimeFunction.TO_DATE ? TimeFunction.DAY : key.function();
    TimeFunction wantedUnit = wanted.function().unit();
    if (!unit.truncates() || wantedUnit == null || !liesWithin(unit, wantedUnit)) {
      return null;
    }
    boolean sameZone = key.zone().equals(wanted.zone());
    if (key.function() == TimeFunction.TO_DATE) {
      boolean follows =
          sameZone
              && key.input().equals(wanted.input())
              && wanted.function().truncates()
              && wantedUnit != TimeFunction.DAY;
      return follows && key.input().type().equals(Type.TIMESTAMP)
          ? new Expr.Time(
              wanted.function(),
              new Expr.Time(TimeFunction.TO_INSTANT, stored, key.zone()),
              key.zone())
          : null;
    } else if (key.input().equals(wanted.input())) {
      boolean follows =
          unit.compareTo(TimeFunction.DAY) >= 0 ? sameZone : inStep(unit, wanted.zone());
      return follows ? wanted.mapOperands(input -> stored) : null;
    } else if (wanted.input() instanceof Expr.Time instant
        && instant.function() == TimeFunction.TO_INSTANT
        && instant.input().equals(key.input())
        && instant.zone().equals(wanted.zone())) {
      boolean follows =
          changes(instant.zone()).stream().allMatch(change -> keepsWallClockUnits(change, unit));
      return follows ? wanted.mapOperands(input -> instant.mapOperands(column -> stored)) : null;
    }
    return null;
  }

  private static boolean liesWithin(TimeFunction unit, TimeFunction larger) {
    return unit == larger || (unit != TimeFunction.WEEK && unit.compareTo(larger) < 0);
  }

  /** Whether units below a day start at the same instants in both zones, and none is cut short. */
  private boolean inStep(TimeFunction unit, ZoneId other) {
    int seconds = unit.secondsUpToDay();
    Instant first = bound(Statistics::min, -2);
    return (key.zone().getRules().getOffset(first).getTotalSeconds()
                    - other.getRules().getOffset(first).getTotalSeconds())
                % seconds
            == 0
        && Stream.of(key.zone(), other)
            .distinct()
            .flatMap(zone -> changes(zone).stream())
            .allMatch(change -> keepsWallClockUnits(change, unit));
  }

  private static boolean keepsWallClockUnits(ZoneOffsetTransition change, TimeFunction unit) {
    long before = change.getDateTimeBefore().toEpochSecond(ZoneOffset.UTC);
    long after = change.getDateTimeAfter().toEpochSecond(ZoneOffset.UTC);
    int seconds = unit.secondsUpToDay();
    return seconds < SECONDS_PER_DAY
        ? before % seconds == 0 && after % seconds == 0
        : Math.floorDiv(Math.min(before, after) - 1, SECONDS_PER_DAY)
            == Math.floorDiv(Math.max(before, after), SECONDS_PER_DAY);
  }

  /** The changes of a zone's clocks between the table's first and last time. */
  private List<ZoneOffsetTransition> changes(ZoneId zone) {
    ZoneRules rules = zone.getRules();
    List<ZoneOffsetTransition> changes = new ArrayList<>();
    if (!rules.isFixedOffset()) {
      Instant first = bound(Statistics::min, -2);
      Instant repeating = Collections.max(List.of(first, LAST_CHANGE_OF_RULES)).plus(TWO_YEARS);
      Instant last = Collections.min(List.of(bound(Statistics::max, 2), repeating));
      for (ZoneOffsetTransition next = rules.nextTransition(first);
          next != null && next.getInstant().isBefore(last);
          next = rules.nextTransition(next.getInstant())) {
        changes.add(next);
      }
    }
    return changes;
  }

  /** One end of the times, moved outwards by some days to allow for any zone. */
  private Instant bound(Function<Statistics, @Nullable Value> end, int days) {
    if (!(source(key) instanceof Expr.Column column)
        || (key.input() instanceof Expr.Time inner && inner.function().truncates())) {
      return TimeFunction.secondOf(days < 0 ? Long.MIN_VALUE : Long.MAX_VALUE);
    }
    long value =
        end.apply(ColumnRange.of(snapshot, column.slot()).statistics())
                instanceof Value.Integral integral
            ? integral.value()
            : 0;
    Instant instant =
        column.type().equals(Type.DATE)
            ? Instant.ofEpochSecond(value * SECONDS_PER_DAY)
            : TimeFunction.secondOf(value);
    return instant.plus(Duration.ofDays(days));
  }

  /** A bound on the source column as one on the stored key, if it lies on the edge of a unit. */
  @Nullable Filter derive(Filter.Leaf leaf, int keyId) {
    if (!(leaf instanceof Filter.Compare compare && compare.value() instanceof Value.Integral bound)
        || compare.operator().accepts(-1) == compare.operator().accepts(1)) {
      return null;
    }
    boolean upwards = compare.operator().accepts(1);
    try {
      long edge =
          upwards == compare.operator().accepts(0)
              ? bound.value()
              : Math.incrementExact(bound.value());
      OptionalLong below = ascending(key, Math.decrementExact(edge));
      OptionalLong from = ascending(key, edge);
      return below.isPresent() && from.isPresent() && below.getAsLong() < from.getAsLong()
          ? new Filter.Compare(
              keyId,
              upwards ? Operator.GREATER_OR_EQUAL : Operator.LESS,
              Value.of(from.getAsLong()))
          : null;
    } catch (ArithmeticException outOfRange) {
      return null;
    }
  }

  /**
   * Evaluates the expression for one source value. Returns empty unless the expression preserves
   * order around that value.
   */
  private static OptionalLong ascending(Expr expr, long source) {
    if (!(expr instanceof Expr.Time time)) {
      return OptionalLong.of(source);
    }
    OptionalLong input = ascending(time.input(), source);
    TimeFunction function = time.function();
    boolean ofDate = time.input().type().equals(Type.DATE);
    boolean ascends =
        function.truncates()
            || function == TimeFunction.TO_DATE
            || function == TimeFunction.YEAR_NUMBER
            || function == TimeFunction.TO_INSTANT;
    return input.isPresent()
            && ascends
            && (ofDate
                || isSteady(
                    time.zone(),
                    TimeFunction.secondOf(input.getAsLong()),
                    function == TimeFunction.TO_INSTANT))
        ? OptionalLong.of(time.apply(input.getAsLong()))
        : OptionalLong.empty();
  }

  /**
   * Whether no hour near a time is shown twice or, for a wall-clock time, is skipped. A wall-clock
   * time is read as if in UTC, so it needs a wider margin.
   */
  private static boolean isSteady(ZoneId zone, Instant time, boolean wallClock) {
    Duration near = wallClock ? Duration.ofDays(1) : Duration.ofHours(1);
    ZoneOffsetTransition change = zone.getRules().nextTransition(time.minus(near).minusSeconds(1));
    return change == null
        || change.getInstant().isAfter(time.plus(near))
        || (change.isGap() && !wallClock);
  }
}
