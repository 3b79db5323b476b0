package io.carbyne.spark.command;

import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.CleanResult;
import io.carbyne.spark.carbondata.CarbonDataNames;
import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.data.SparkTasks;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** CLEAN FILES, which reports what it deleted, or what a dry run would delete. */
public record CleanFiles(List<String> table, List<Map.Entry<String, String>> options)
    implements Statement {
  @Override
  public StructType columns() {
    return new StructType()
        .add("oldest_version", DataTypes.LongType)
        .add("segments", DataTypes.IntegerType)
        .add("files", DataTypes.LongType)
        .add("bytes", DataTypes.LongType)
        .add("log_entries", DataTypes.LongType);
  }

  @Override
  public List<Row> run(SparkSession spark) {
    CleanOptions chosen = CleanOptions.parse(CarbonDataNames.cleanOptions(options));
    TableHandle target = TableName.require(spark, table).forChange();
    CleanResult result = SparkTasks.unwrapping(() -> target.maintenance().clean(chosen));
    if (!chosen.dryRun()) {
      TableName.refresh(spark, table);
    }
    return List.of(
        RowFactory.create(
            result.horizon(),
            result.segments(),
            result.files(),
            result.bytes(),
            result.logEntries()));
  }
}
