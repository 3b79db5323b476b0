package io.carbyne.core.aggregate;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.meta.SchemaMapping;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.filter.Statistics;
import io.carbyne.format.type.Value;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;

/** What a snapshot's statistics say of a column's values. Deleted rows may count among them. */
public record ColumnRange(Statistics statistics) {
  public static ColumnRange of(Snapshot snapshot, int fieldId) {
    Map<Integer, SchemaMapping> mappings = new HashMap<>();
    Statistics all = Statistics.EMPTY;
    for (Segment segment : snapshot.liveSegments()) {
      SchemaMapping mapping = mappings.computeIfAbsent(segment.schema(), snapshot::mapping);
      all =
          all.merge(
              mapping.toCurrent(
                  fieldId,
                  segment.live().rows(),
                  () -> requireNonNull(segment.statistics().get(fieldId))));
    }
    return new ColumnRange(all);
  }

  /** Whether every sum of some of its unscaled numbers is nearer to zero than this. */
  public boolean sumsStayBelow(double limit) {
    Value min = statistics.min();
    Value max = statistics.max();
    if (min == null || max == null) {
      return !statistics.hasValues();
    }
    BigInteger furthest = min.toUnscaled().abs().max(max.toUnscaled().abs());
    return (furthest.doubleValue() + 1) * statistics.valueCount() < limit;
  }
}
