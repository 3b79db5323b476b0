package io.carbyne.trino;

import io.carbyne.core.connect.Split;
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
  /**
   * With more join keys than this, sorting them for each split costs more than Trino's own
   * filtering.
   */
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
    List<TrinoColumn> outputs = columns.stream().map(TrinoColumn.class::cast).toList();
    return Errors.translating(
        () -> {
          ReadMemory readAhead = new ReadMemory();
          Storage storage =
              warehouses.storage(session, ((TrinoTableHandle) table).location(), readAhead);
          Split planned = Split.decode(given.encoded(), storage);
          Split narrowed =
              given.awaitsJoins()
                  ? planned.where(Domains.loosely(joins.getCurrentPredicate(), MAX_KEYS))
                  : planned;
          return new PageSource(
              narrowed.open(outputs.stream().map(TrinoColumn::expr).toList()),
              outputs.stream().map(column -> new BlockMaker(column.field(), types)).toList(),
              readAhead,
              memory);
        });
  }
}
