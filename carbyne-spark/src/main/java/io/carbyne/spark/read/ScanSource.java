package io.carbyne.spark.read;

import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.format.type.Schema;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A table at one version, as a query names it.
 *
 * @param segments the ids of the segments that the session chose, or null for all
 */
public record ScanSource(
    String name, TableHandle table, Snapshot snapshot, @Nullable List<String> segments) {
  public Schema schema() {
    return snapshot.definition().schema();
  }

  public ScanNode scan() {
    return table.scan(name, snapshot, segments);
  }

  /** Equal sources hold the same rows, so Spark may reuse what it computed from either. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ScanSource that
        && table.storage().equals(that.table.storage())
        && snapshot.equals(that.snapshot)
        && Objects.equals(segments, that.segments);
  }

  @Override
  public int hashCode() {
    return snapshot.hashCode();
  }
}
