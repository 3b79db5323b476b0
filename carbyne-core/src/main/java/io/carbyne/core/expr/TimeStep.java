package io.carbyne.core.expr;

import io.carbyne.format.type.Kind;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.Vector;
import java.time.Instant;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function of time. Its value follows from the unit that the wall clock shows and from the zone's
 * offset, so the calendar is asked once for each such pair, and not for each row.
 */
final class TimeStep extends Step {
  private static final int CACHED = 1 << 12;
  private static final long SECONDS_PER_DAY = 86_400;
  private static final long NONE = Long.MIN_VALUE;

  /** An offset, in seconds either way, fits this many bits. */
  private static final int OFFSET_BITS = 18;

  private static final int CHANGES_THAT_DAY = Integer.MIN_VALUE;

  private final Expr.Time time;
  private final ZoneRules rules;
  private final boolean ofDates;
  private final @Nullable TimeFunction unit;
  private final long[] keys = new long[CACHED];
  private final long[] results = new long[CACHED];
  private final long[] days = new long[CACHED];
  private final int[] offsets = new int[CACHED];

  TimeStep(Expr.Time time, Step input) {
    super(time.type(), List.of(input));
    this.time = time;
    this.rules = time.zone().getRules();
    this.ofDates = input.type.kind() == Kind.DATE;
    this.unit = time.function().unit();
    Arrays.fill(keys, NONE);
    Arrays.fill(days, NONE);
  }

  @Override
  Vector compute(Batch batch) {
    int rows = batch.rowCount();
    long[] out = startStrict(rows);
    long[] in = operands.get(0).slots();
    for (int row = 0; row < rows; row++) {
      if (!longs.isNull(row)) {
        try {
          out[row] = ofDates ? cached(in[row], in[row], in[row]) : ofTimestamp(in[row]);
        } catch (ArithmeticException | java.time.DateTimeException outOfRange) {
          failed.set(row);
        }
      }
    }
    return longs;
  }

  private long ofTimestamp(long micros) {
    long second = Math.floorDiv(micros, TimeFunction.MICROS_PER_SECOND);
    if (time.function() == TimeFunction.SECOND) {
      return Math.multiplyExact(second, TimeFunction.MICROS_PER_SECOND);
    }
    int offset = offsetOn(Math.floorDiv(second, SECONDS_PER_DAY));
    if (unit == null || offset == CHANGES_THAT_DAY) {
      return time.apply(micros);
    }
    // Each divisor is a constant, which the compiler turns into a multiplication.
    long local = second + offset;
    long shown =
        switch (unit) {
          case SECOND -> Math.floorMod(local, 60L);
          case MINUTE -> Math.floorDiv(local, 60L);
          case HOUR -> Math.floorDiv(local, 3600L);
          default -> Math.floorDiv(local, SECONDS_PER_DAY);
        };
    return cached(shown, (shown << OFFSET_BITS) + offset, micros);
  }

  private long cached(long place, long key, long value) {
    int slot = (int) place & (CACHED - 1);
    if (keys[slot] != key) {
      results[slot] = time.apply(value);
      keys[slot] = key;
    }
    return results[slot];
  }

  private int offsetOn(long day) {
    int slot = (int) day & (CACHED - 1);
    if (days[slot] != day) {
      Instant start = Instant.ofEpochSecond(day * SECONDS_PER_DAY);
      ZoneOffsetTransition next = rules.nextTransition(start);
      boolean changes = next != null && next.toEpochSecond() < (day + 1) * SECONDS_PER_DAY;
      offsets[slot] = changes ? CHANGES_THAT_DAY : rules.getOffset(start).getTotalSeconds();
      days[slot] = day;
    }
    return offsets[slot];
  }
}
