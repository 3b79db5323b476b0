package io.carbyne.format.storage;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Ranges that lie so near each other that one request, for their span, serves them all. */
record RangeGroup(ByteRange span, List<ByteRange> members) {
  /** Groups ranges that may overlap and come in any order. No range is cut, however long it is. */
  static List<RangeGroup> merge(List<ByteRange> ranges, int maxGap, int maxSpan) {
    List<ByteRange> sorted =
        ranges.stream().sorted(Comparator.comparingLong(ByteRange::position)).toList();
    List<RangeGroup> groups = new ArrayList<>();
    for (int next = 0; next < sorted.size(); ) {
      int first = next;
      long start = sorted.get(first).position();
      long end = start;
      do {
        end = Math.max(end, sorted.get(next++).end());
      } while (next < sorted.size()
          && sorted.get(next).position() - end <= maxGap
          && sorted.get(next).end() - start <= maxSpan);
      groups.add(
          new RangeGroup(new ByteRange(start, (int) (end - start)), sorted.subList(first, next)));
    }
    return groups;
  }
}
