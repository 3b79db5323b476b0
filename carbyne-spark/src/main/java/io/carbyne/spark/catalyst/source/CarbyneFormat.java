package io.carbyne.spark.catalyst.source;

import io.carbyne.core.meta.Lease;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.catalyst.stream.CreateStream;
import io.carbyne.spark.catalyst.stream.TableSink;
import io.carbyne.spark.data.SparkTypes;
import io.carbyne.spark.options.TableOptions;
import io.carbyne.spark.options.WriteOptions;
import io.carbyne.spark.table.Definitions;
import io.carbyne.spark.table.PathTable;
import io.carbyne.spark.table.SparkTable;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.execution.streaming.Sink;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CreatableRelationProvider;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.sources.StreamSinkProvider;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** Reads and writes a table that a DataFrame names by {@code path} or by {@code tableName}. */
public class CarbyneFormat
    implements DataSourceRegister, TableProvider, CreatableRelationProvider, StreamSinkProvider {
  private @Nullable SparkTable inferred;

  @Override
  public String shortName() {
    return SparkTable.FORMAT;
  }

  /** Only a read asks for the schema, so this is where a missing table is an error. */
  @Override
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    inferred = new Target(SparkSession.active(), options).load();
    return SparkTypes.of(inferred.definition().schema());
  }

  @Override
  public boolean supportsExternalMetadata() {
    return true;
  }

  @Override
  public PathTable getTable(
      StructType schema, Transform[] partitioning, Map<String, String> options) {
    SparkTable table = inferred;
    inferred = null;
    return new PathTable(
        Optional.ofNullable(table)
            .or(
                () ->
                    new Target(SparkSession.active(), new CaseInsensitiveStringMap(options))
                        .find()),
        schema);
  }

  @Override
  public BaseRelation createRelation(
      SQLContext context,
      SaveMode mode,
      scala.collection.immutable.Map<String, String> options,
      Dataset<Row> rows) {
    new Save(
            new Target(context.sparkSession(), new CaseInsensitiveStringMap(Scala.map(options))),
            rows)
        .run(mode);
    return new BaseRelation() {
      @Override
      public SQLContext sqlContext() {
        return context;
      }

      @Override
      public StructType schema() {
        return rows.schema();
      }
    };
  }

  @Override
  public Sink createSink(
      SQLContext context,
      scala.collection.immutable.Map<String, String> given,
      Seq<String> partitions,
      OutputMode mode) {
    CaseInsensitiveStringMap options = new CaseInsensitiveStringMap(Scala.map(given));
    SparkTable table =
        new Target(context.sparkSession(), options)
            .find()
            .orElseThrow(
                () ->
                    new CarbyneException(
                        ErrorCode.NOT_FOUND,
                        "The stream's table does not exist. Create it first, or write with toTable, which does."));
    TableOptions.check(TableOptions.Use.WRITE_STREAM, TableOptions.withoutTarget(options));
    Definitions.checkOptionsDescribe(
        new WriteOptions(
            Map.of(
                DataSourceUtils.PARTITIONING_COLUMNS_KEY(),
                DataSourceUtils.encodePartitioningColumns(partitions))),
        table);
    Lease lease =
        new Lease(options.get(CreateStream.STREAM), options.getLong(CreateStream.GENERATION, 0));
    return new TableSink(context.sparkSession(), table, mode, lease);
  }

  /** Accepts every type here, because the table itself reports the types that it cannot store. */
  @Override
  public boolean supportsDataType(DataType type) {
    return true;
  }
}
