package io.carbyne.trino;

import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.plan.ScanNode;
import io.trino.spi.connector.SchemaTableName;
import java.util.List;

/** A table at the version that a query reads. */
record TableVersion(SchemaTableName name, TableHandle table, Snapshot snapshot) {
  List<ColumnPath> columns() {
    return snapshot.definition().schema().fields().stream()
        .filter(TrinoTypes::canHold)
        .map(field -> new ColumnPath(field, List.of()))
        .toList();
  }

  /**
   * Scans every row and column. Collations are dropped, since Trino compares strings by code point.
   */
  ScanNode scan() {
    return table.scan(name + "@" + snapshot.version(), snapshot).withoutCollations();
  }
}
