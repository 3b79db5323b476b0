package io.carbyne.trino;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.plan.ScanStatistics;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Value;

/**
 * Estimates the number of distinct values in a field. Each catalog has one instance, so that a
 * version is sampled only once.
 */
final class DistinctCounts {
  private static final int MAX_FIELDS = 50_000;

  private record Key(String location, String tableId, long version, int fieldId) {}

  private final Cache<Key, Long> samples =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_FIELDS).build();

  /** Returns the estimate for the part of a table that the given statistics describe. */
  long of(ScanPlan plan, Field field, ScanStatistics.Column stored) {
    long values = stored.values();
    if (values == 0) {
      return 0;
    }
    long sampled = Math.min(values, sampled(plan, field));
    if (stored.min() instanceof Value.Integral min && stored.max() instanceof Value.Integral max) {
      long ifDense = (long) Math.min((double) values, (double) max.value() - min.value() + 1);
      // A sample is rough, so it is used only if it shows that most values in the range are absent.
      return sampled < ifDense / 2 ? sampled : ifDense;
    }
    return sampled;
  }

  /**
   * Returns the sampled count. Two queries may both sample, which is better than holding a lock
   * while reading from storage.
   */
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
