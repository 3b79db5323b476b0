package io.carbyne.sdk;

import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.scan.LocalReads;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.BatchReader;
import java.util.OptionalLong;
import java.util.Set;

/** The rows of one snapshot. */
public record TableVersion(TableHandle table, Snapshot snapshot) implements RowSource {
  @Override
  public Schema schema() {
    return snapshot.definition().schema();
  }

  @Override
  public Filter textSearch(String query) {
    return table.reader().indexes().parseText(snapshot, query);
  }

  @Override
  public BatchReader read(Schema projection, Filter filter, long limit) {
    return table.reader().scan(snapshot).where(filter).limit(limit).read(projection);
  }

  @Override
  public OptionalLong quickCount(Filter filter) {
    return new LocalReads(table.reader().scan(snapshot).where(filter))
        .summarize(Schema.of(), Set.of())
        .map(summary -> OptionalLong.of(summary.rowCount()))
        .orElse(OptionalLong.empty());
  }
}
