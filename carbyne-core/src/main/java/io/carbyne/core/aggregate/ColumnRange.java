package io.carbyne.core.aggregate;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.meta.SchemaMapping;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.filter.Statistics;
import io.carbyne.format.type.Value;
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

  /** No unscaled value of an exact column is further from zero than this. */
  public double maxMagnitude() {
    Value min = statistics.min();
    Value max = statistics.max();
    if (min == null || max == null) {
      return statistics.hasValues() ? Double.POSITIVE_INFINITY : 0;
    }
    return min.toUnscaled().abs().max(max.toUnscaled().abs()).doubleValue();
  }
}
