package io.carbyne.core.meta;

import java.util.Comparator;

/**
 * The parts of a segment's id: {@code 4} is load 4, and {@code 4.2} a merge that starts there.
 *
 * @param level how many rounds of compaction lie behind it
 */
public record SegmentId(long base, int level) implements Comparable<SegmentId> {
  private static final Comparator<SegmentId> ORDER =
      Comparator.comparingLong(SegmentId::base).thenComparingInt(SegmentId::level);

  public static SegmentId of(Segment segment) {
    String id = segment.id();
    int dot = id.indexOf('.');
    return dot < 0
        ? new SegmentId(Long.parseLong(id), 0)
        : new SegmentId(
            Long.parseLong(id.substring(0, dot)), Integer.parseInt(id.substring(dot + 1)));
  }

  public SegmentId oneLevelUp() {
    return new SegmentId(base, level + 1);
  }

  @Override
  public int compareTo(SegmentId other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return level == 0 ? Long.toString(base) : base + "." + level;
  }
}
