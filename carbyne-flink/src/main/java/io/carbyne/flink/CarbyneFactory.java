package io.carbyne.flink;

import io.carbyne.core.meta.TableDefinition;
import io.carbyne.format.CarbyneException;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.types.logical.RowType;

/** The factory that Flink finds for {@code 'connector' = 'carbyne'}. */
public final class CarbyneFactory implements DynamicTableSourceFactory, DynamicTableSinkFactory {
  @Override
  public String factoryIdentifier() {
    return "carbyne";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of(ConnectorOptions.PATH);
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of(
        ConnectorOptions.VERSION, ConnectorOptions.HADOOP, ConnectorOptions.ALLOW_DUPLICATES);
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    ConnectorOptions options = ConnectorOptions.of(this, context);
    return new TableSource(
        new TableReference(
            options, declared(context), SharedSnapshots.ofSession(context.getConfiguration())));
  }

  @Override
  public DynamicTableSink createDynamicTableSink(Context context) {
    ConnectorOptions options = ConnectorOptions.of(this, context);
    TableLocation location = options.location();
    if (options.version() != null) {
      throw CarbyneException.invalid(
          "An old version of %s cannot be written to. Leave out 'version'.", location);
    }
    if (context.getPrimaryKeyIndexes().length > 0) {
      throw CarbyneException.invalid(
          "The sink only inserts, so a row would not replace the one with its key in %s. Remove the PRIMARY KEY, and declare its columns NOT NULL.",
          location);
    }
    TableDefinition definition = location.open().snapshot().definition();
    definition.requireRows(location.path());
    RowType row = declared(context);
    return new TableSink(
        options, definition.id(), DeclaredColumns.toWrite(row, definition.schema()), row);
  }

  private static RowType declared(Context context) {
    return (RowType) context.getPhysicalRowDataType().getLogicalType();
  }
}
