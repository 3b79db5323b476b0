package io.carbyne.trino;

import io.carbyne.core.connect.MetadataScan;
import io.carbyne.core.connect.MetadataTable;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Type;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ColumnSchema;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.security.AccessDeniedException;
import io.trino.spi.type.DateTimeEncoding;
import io.trino.spi.type.TimestampWithTimeZoneType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A metadata table, such as {@code "t$files"}. The coordinator reads it, a page at a time. */
record MetadataSystemTable(
    SchemaTableName name, MetadataTable kind, TableVersion owner, TrinoTypes types)
    implements SystemTable {
  /** The metadata table that a name stands for, given a way to find its owner. */
  static Optional<SystemTable> find(
      SchemaTableName name,
      Function<SchemaTableName, Optional<TableVersion>> owners,
      TrinoTypes types) {
    String table = name.getTableName();
    int end = table.lastIndexOf('$');
    return MetadataTable.named(table.substring(end + 1))
        .filter(kind -> end > 0)
        .flatMap(
            kind ->
                owners
                    .apply(new SchemaTableName(name.getSchemaName(), table.substring(0, end)))
                    .map(owner -> new MetadataSystemTable(name, kind, owner, types)));
  }

  @Override
  public SystemTable.Distribution getDistribution() {
    return SystemTable.Distribution.SINGLE_COORDINATOR;
  }

  @Override
  public ConnectorTableMetadata getTableMetadata() {
    return new ConnectorTableMetadata(
        name,
        kind.schema().fields().stream()
            .map(
                field ->
                    new ColumnMetadata(
                        field.name(),
                        isTime(field)
                            ? TimestampWithTimeZoneType.TIMESTAMP_TZ_MILLIS
                            : types.of(field)))
            .toList());
  }

  /** The log keeps times to the millisecond, so these columns claim no more. */
  static boolean isTime(Field field) {
    return field.type().equals(Type.TIMESTAMP);
  }

  @Override
  public ConnectorPageSource pageSource(
      ConnectorTransactionHandle transaction,
      ConnectorSession session,
      TupleDomain<Integer> constraint,
      ConnectorAccessControl access) {
    requireFullView(access);
    return new MetadataPageSource(
        Errors.translating(() -> scan(constraint).read()), kind.schema(), types);
  }

  /**
   * Trino checks only this table's own name, which rules about the owner do not match. Partitions
   * and definitions show the owner's values, so the user must be able to see all of those.
   */
  private void requireFullView(ConnectorAccessControl access) {
    List<ColumnSchema> columns =
        owner.columns().stream()
            .map(
                column ->
                    new ColumnMetadata(column.toString(), types.of(column.field()))
                        .getColumnSchema())
            .toList();
    access.checkCanSelectFromColumns(
        null,
        owner.name(),
        Optional.empty(),
        columns.stream().map(ColumnSchema::getName).collect(Collectors.toSet()));
    boolean restricted;
    try {
      restricted =
          !access.getRowFilters(null, owner.name()).isEmpty()
              || !access.getColumnMasks(null, owner.name(), columns).isEmpty();
    } catch (TrinoException e) {
      // Trino does not show a plug-in a filter or a mask. It throws this if there is one.
      if (!e.getErrorCode().equals(StandardErrorCode.NOT_SUPPORTED.toErrorCode())) {
        throw e;
      }
      restricted = true;
    }
    if (restricted) {
      AccessDeniedException.denySelectTable(
          name.toString(), "A row filter or a column mask hides part of " + owner.name());
    }
  }

  private MetadataScan scan(TupleDomain<Integer> constraint) {
    MetadataScan scan = kind.scan(owner.table(), owner.snapshot());
    for (Map.Entry<Integer, Domain> entry : constraint.getDomains().orElse(Map.of()).entrySet()) {
      Field field = kind.schema().fields().get(entry.getKey());
      if ((isTime(field) || field.type().equals(Type.BIGINT))
          && !entry.getValue().getValues().isNone()) {
        Range span = entry.getValue().getValues().getRanges().getSpan();
        scan =
            scan.within(
                field.name(),
                span.getLowValue().map(low -> bound(field, (Long) low)).orElse(Long.MIN_VALUE),
                span.getHighValue().map(high -> bound(field, (Long) high)).orElse(Long.MAX_VALUE));
      }
    }
    return scan;
  }

  private static long bound(Field field, long value) {
    return isTime(field)
        ? DateTimeEncoding.unpackMillisUtc(value) * TrinoTypes.MICROS_PER_MILLI
        : value;
  }
}
