package io.carbyne.trino;

import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.meta.Commit;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.InMemoryRecordSet;
import io.trino.spi.connector.RecordCursor;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.DateTimeEncoding;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.VarcharType;
import java.util.List;
import java.util.Optional;

/** The system table {@code <table>$history}, which lists a table's versions. */
record HistoryTable(SchemaTableName name, TableHandle table) implements SystemTable {
  private static final String SUFFIX = "$history";

  static Optional<SchemaTableName> ownerOf(SchemaTableName name) {
    int end = name.getTableName().length() - SUFFIX.length();
    return end > 0 && name.getTableName().endsWith(SUFFIX)
        ? Optional.of(
            new SchemaTableName(name.getSchemaName(), name.getTableName().substring(0, end)))
        : Optional.empty();
  }

  @Override
  public SystemTable.Distribution getDistribution() {
    return SystemTable.Distribution.SINGLE_COORDINATOR;
  }

  @Override
  public ConnectorTableMetadata getTableMetadata() {
    return new ConnectorTableMetadata(
        name,
        List.of(
            new ColumnMetadata("version", BigintType.BIGINT),
            new ColumnMetadata("committed_at", TimestampWithTimeZoneType.TIMESTAMP_TZ_MILLIS),
            new ColumnMetadata("operation", VarcharType.VARCHAR)));
  }

  @Override
  public RecordCursor cursor(
      ConnectorTransactionHandle transaction,
      ConnectorSession session,
      TupleDomain<Integer> constraint) {
    InMemoryRecordSet.Builder rows = InMemoryRecordSet.builder(getTableMetadata());
    for (Commit commit : Errors.translating(() -> table.history(Long.MAX_VALUE))) {
      rows.addRow(
          commit.version(),
          DateTimeEncoding.packDateTimeWithZone(commit.time().toEpochMilli(), TimeZoneKey.UTC_KEY),
          commit.operation());
    }
    return rows.build().cursor();
  }
}
