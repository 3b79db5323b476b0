package io.carbyne.load.value;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.Arrays;

/**
 * Finds a time zone's offset at a wall-clock time. Offsets are cached by day, because asking the
 * zone's rules allocates objects.
 */
public final class ZoneOffsets {
  // Enough slots for more than twenty years of days without a collision.
  private static final int SLOTS = 1 << 13;

  private final ZoneRules rules;
  private final int[] days;
  private final int[] offsets;
  private final int slotMask;
  private final boolean fixed;

  public ZoneOffsets(ZoneId zone) {
    rules = zone.getRules();
    fixed = rules.isFixedOffset();
    slotMask = fixed ? 0 : SLOTS - 1;
    days = new int[slotMask + 1];
    offsets = new int[slotMask + 1];
    Arrays.fill(days, Integer.MIN_VALUE);
    offsets[0] = rules.getOffset(Instant.EPOCH).getTotalSeconds();
  }

  /**
   * Returns the offset from UTC in seconds. In the gap or overlap when clocks change, it uses the
   * offset from before the change, as Spark does.
   */
  public int secondsAhead(int day, long microsOfDay) {
    int slot = day & slotMask;
    if (fixed || days[slot] == day) {
      return offsets[slot];
    }
    LocalDate date = LocalDate.ofEpochDay(day);
    ZoneOffset offset = rules.getOffset(date.atTime(LocalTime.ofNanoOfDay(microsOfDay * 1000)));
    if (offset.equals(rules.getOffset(date.atStartOfDay()))
        && offset.equals(rules.getOffset(date.atTime(LocalTime.MAX)))) {
      days[slot] = day;
      offsets[slot] = offset.getTotalSeconds();
    }
    return offset.getTotalSeconds();
  }
}
