package io.carbyne.spark.command;

import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.spark.catalog.TableName;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** RESTORE TABLE. */
public record Restore(List<String> table, Function<TableHandle, Snapshot> version)
    implements Statement {

  @Override
  public StructType columns() {
    return new StructType()
        .add("restored_version", DataTypes.LongType)
        .add("new_version", DataTypes.LongType);
  }

  @Override
  public List<Row> run(SparkSession spark) {
    TableHandle target = TableName.require(spark, table).forChange();
    Snapshot past = version.apply(target);
    Snapshot restored = target.restore(past);
    TableName.refresh(spark, table);
    return List.of(RowFactory.create(past.version(), restored.version()));
  }
}
