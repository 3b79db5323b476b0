package io.carbyne.trino;

import io.carbyne.core.exec.ColumnPaths;
import io.carbyne.core.scan.RowSplit;
import io.carbyne.core.scan.RowSplitCodec;
import io.carbyne.format.storage.ReadMemory;
import io.carbyne.format.storage.Storage;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.connector.MemoryContext;
import java.util.List;
import java.util.Optional;

/** Opens splits on a worker. */
record PageSources(Warehouses warehouses, TrinoTypes types) implements ConnectorPageSourceProvider {
  /** Past these, sorting the keys for each split costs more than Trino's own test of the rows. */
  private static final int MAX_KEYS = 20_000;

  @Override
  public ConnectorPageSource createPageSource(
      ConnectorTransactionHandle transaction,
      ConnectorSession session,
      ConnectorSplit split,
      ConnectorTableHandle table,
      Optional<ConnectorTableCredentials> credentials,
      List<ColumnHandle> columns,
      DynamicFilter joins,
      MemoryContext memory) {
    TrinoSplit given = (TrinoSplit) split;
    List<ColumnPath> paths = columns.stream().map(ColumnPath.class::cast).toList();
    ColumnPaths leaves = ColumnPath.leaves(paths);
    return Errors.translating(
        () -> {
          ReadMemory readAhead = new ReadMemory();
          Storage storage =
              warehouses.storage(session, ((TableHandle) table).location(), readAhead);
          RowSplit rows = RowSplitCodec.decode(given.rows(), storage).select(leaves.projection());
          return new PageSource(
              given.awaitsJoins()
                  ? rows.where(Domains.loosely(joins.getCurrentPredicate(), MAX_KEYS))
                  : rows,
              leaves,
              paths.stream().map(path -> new BlockMaker(path.field(), types)).toList(),
              readAhead,
              memory);
        });
  }
}
