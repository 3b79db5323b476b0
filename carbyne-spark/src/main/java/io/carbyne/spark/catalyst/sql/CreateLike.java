package io.carbyne.spark.catalyst.sql;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.command.Statement;
import io.carbyne.spark.table.Definitions;
import io.carbyne.spark.table.SparkTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.connector.catalog.CatalogV2Util;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.execution.command.CreateTableLikeCommand;
import org.apache.spark.sql.types.StructType;

/** CREATE TABLE ... LIKE, where either table is Carbyne's. */
record CreateLike(List<String> source, CreateTableLikeCommand command) implements Statement {

  @Override
  public List<Row> run(SparkSession spark) {
    // The source may be a view, which contributes only its columns.
    Optional<Table> model = TableName.findAny(spark, source);
    StructType columns =
        model
            .map(table -> CatalogV2Util.v2ColumnsToStructType(table.columns()))
            .orElseGet(
                () -> spark.table(command.sourceTable().quotedString()).schema().asNullable());
    String format = Scala.optional(command.provider()).orElse(SparkTable.FORMAT);
    Map<String, String> properties = new HashMap<>();
    Transform[] partitions = model.map(Table::partitioning).orElse(new Transform[0]);
    if (SparkTable.isFormat(format) && model.orElse(null) instanceof SparkTable ours) {
      properties.putAll(ours.definition().describeProperties());
      // The properties hold the buckets and cluster columns too, and the statement may override
      // them.
      partitions = Definitions.levels(partitions).toArray(Transform[]::new);
    }
    Scala.map(command.properties())
        .forEach(
            (key, value) -> {
              properties.keySet().removeIf(key::equalsIgnoreCase);
              properties.put(key, value);
            });
    properties.put(TableCatalog.PROP_PROVIDER, format);
    Scala.optional(command.fileFormat().locationUri())
        .ifPresent(
            uri ->
                properties.put(
                    TableCatalog.PROP_LOCATION, new org.apache.hadoop.fs.Path(uri).toString()));
    TableName name = TableName.resolve(spark, Scala.list(command.targetTable().nameParts()));
    if (SparkTable.isFormat(format)) {
      name.checkCatalogIsOurs();
    }
    try {
      ((TableCatalog) name.catalog())
          .createTable(
              name.identifier(),
              new TableInfo.Builder()
                  .withColumns(declaredColumns(columns))
                  .withPartitions(partitions)
                  .withProperties(properties)
                  .build());
    } catch (TableAlreadyExistsException | NoSuchNamespaceException e) {
      if (!command.ifNotExists() || e instanceof NoSuchNamespaceException) {
        throw new CarbyneException(ErrorCode.INVALID_ARGUMENT, String.valueOf(e.getMessage()), e);
      }
    }
    return List.of();
  }

  /**
   * Restores char and varchar types, which Spark's own tables report as strings with the type in
   * their metadata.
   */
  private static Column[] declaredColumns(StructType columns) {
    return CatalogV2Util.structTypeToV2Columns(CharVarcharUtils.getRawSchema(columns));
  }
}
