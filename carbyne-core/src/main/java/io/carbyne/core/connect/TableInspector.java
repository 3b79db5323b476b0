package io.carbyne.core.connect;

import io.carbyne.core.inspect.Inventory;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDetail;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Answers questions about one version of a table from its log and manifests. */
public record TableInspector(TableHandle table, Snapshot snapshot) {
  /** Sums up the {@linkplain MetadataTable metadata tables}. */
  public TableDetail detail() {
    return inventory().detail();
  }

  /**
   * For each segment's id, the values of the partitions that it has files in, by level. A segment
   * with none is left out.
   */
  public Map<String, List<Map<String, @Nullable String>>> partitionsOf(List<Segment> segments) {
    return inventory().partitionsOf(segments);
  }

  private Inventory inventory() {
    return new Inventory(table.table().reader(), snapshot);
  }
}
