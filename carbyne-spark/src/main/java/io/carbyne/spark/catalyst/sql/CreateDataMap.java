package io.carbyne.spark.catalyst.sql;

import io.carbyne.core.connect.TableDataMaps;
import io.carbyne.core.meta.Names;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.CarbyneException;
import io.carbyne.spark.carbondata.CarbonDataNames;
import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.catalyst.aggregate.PreAggregateDefinition;
import io.carbyne.spark.command.DataMapName;
import io.carbyne.spark.command.Statement;
import io.carbyne.spark.table.SparkTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * CREATE DATAMAP, INDEX or MATERIALIZED VIEW.
 *
 * @param indexColumns those in the list of CREATE INDEX
 * @param query what follows AS; empty for an index
 */
record CreateDataMap(
    DataMapName name,
    String kind,
    List<String> indexColumns,
    List<Map.Entry<String, String>> pairs,
    boolean deferred,
    boolean ifNotExists,
    String query)
    implements Statement {

  @Override
  public List<Row> run(SparkSession spark) {
    if (!query.isEmpty() || PreAggregateDefinition.isKind(kind)) {
      createPreAggregate(spark);
      return List.of();
    } else if (name.table().isEmpty()) {
      throw CarbyneException.invalid(
          "An index needs a table. Write: CREATE DATAMAP %s ON TABLE t USING ...", name.name());
    }
    SparkTable table = name.requireKindIn(TableName.require(spark, name.table()));
    Snapshot snapshot = table.source().snapshot();
    TableDataMaps dataMaps = name.changeIn(table);
    dataMaps.create(
        snapshot,
        dataMaps.defineIndex(
            snapshot,
            name.name(),
            CarbonDataNames.indexKind(kind),
            indexColumns,
            properties(),
            deferred),
        ifNotExists);
    return List.of();
  }

  private void createPreAggregate(SparkSession spark) {
    Optional<SparkTable> named =
        name.table().isEmpty()
            ? Optional.empty()
            : Optional.of(TableName.require(spark, name.table()));
    PreAggregateDefinition defined =
        PreAggregateDefinition.of(spark, name.name(), kind, properties(), deferred, query, named);
    SparkTable table = name.requireKindIn(defined.table());
    if (named.isPresent() && !named.get().isStoredWith(table)) {
      throw CarbyneException.invalid(
          "The pre-aggregate %s is on %s, but its query reads %s. Name the same table in both.",
          name.name(), String.join(".", name.table()), table.name());
    }
    name.changeIn(table).create(table.source().snapshot(), defined.dataMap(), ifNotExists);
  }

  private Map<String, String> properties() {
    return Names.valuesByName("property", pairs, UnaryOperator.identity());
  }
}
