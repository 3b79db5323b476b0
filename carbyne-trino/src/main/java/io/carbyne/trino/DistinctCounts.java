package io.carbyne.trino;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.plan.ScanStatistics;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Value;

/** Guesses how many values a field has. A catalog keeps one, so that a version is sampled once. */
final class DistinctCounts {
  private static final int MAX_FIELDS = 50_000;

  private record Key(String location, String tableId, long version, int fieldId) {}

  private final Cache<Key, Long> samples =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_FIELDS).build();

  /** In the part of a table that has these statistics. */
  long of(ScanPlan plan, Field field, ScanStatistics.Column stored) {
    long values = stored.values();
    if (values == 0) {
      return 0;
    }
    long sampled = Math.min(values, sampled(plan, field));
    if (stored.min() instanceof Value.Integral min && stored.max() instanceof Value.Integral max) {
      long ifDense = (long) Math.min((double) values, (double) max.value() - min.value() + 1);
      // A sample is rough, so it counts only where it shows that the range is far from full.
      return sampled < ifDense / 2 ? sampled : ifDense;
    }
    return sampled;
  }

  /** Two queries may both sample, which is better than that one waits on a lock for storage. */
  private long sampled(ScanPlan plan, Field field) {
    Snapshot snapshot = plan.source().snapshot();
    Key key =
        new Key(
            plan.source().table().storage().location(),
            snapshot.definition().id(),
            snapshot.version(),
            field.id());
    Long count = samples.getIfPresent(key);
    if (count == null) {
      count = plan.scan().statistics().sampleDistinctValues(field);
      samples.put(key, count);
    }
    return count;
  }
}
