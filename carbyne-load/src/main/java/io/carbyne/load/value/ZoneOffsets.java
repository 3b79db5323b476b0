package io.carbyne.load.value;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.Arrays;

/** A zone's offset at wall-clock times, remembered by day, since asking the zone allocates. */
public final class ZoneOffsets {
  // Over twenty years of days, each with a slot of its own.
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

  /** Where clocks change, the offset before the change holds, as it does in Spark. */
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
