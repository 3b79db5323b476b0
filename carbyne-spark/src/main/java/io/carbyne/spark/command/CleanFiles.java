package io.carbyne.spark.command;

import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.CleanResult;
import io.carbyne.spark.carbondata.CarbonDataNames;
import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.data.SparkTasks;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** CLEAN FILES, which reports what it deleted, or what a dry run would delete. */
public record CleanFiles(
    List<String> table, List<Map.Entry<String, String>> options, String statement)
    implements Statement {
  public static final String VACUUM_USAGE = "VACUUM t [RETAIN 6 HOURS] [DRY RUN]";

  /** The same statement as Delta Lake spells it. */
  public static CleanFiles vacuum(
      List<String> table, Optional<String> retainHours, boolean dryRun) {
    List<Map.Entry<String, String>> options = new ArrayList<>();
    retainHours.ifPresent(hours -> options.add(Map.entry("retain_hours", hours)));
    options.add(Map.entry("dryrun", Boolean.toString(dryRun)));
    return new CleanFiles(table, options, "VACUUM");
  }

  @Override
  public StructType columns() {
    StructType counts =
        new StructType()
            .add("oldest_version", DataTypes.LongType)
            .add("segments", DataTypes.IntegerType)
            .add("files", DataTypes.LongType)
            .add("bytes", DataTypes.LongType)
            .add("log_entries", DataTypes.LongType);
    return chosen().force()
        ? counts.add(
            "may_hold_erased_values", DataTypes.createArrayType(DataTypes.StringType, false))
        : counts;
  }

  private CleanOptions chosen() {
    return CleanOptions.parse(CarbonDataNames.cleanOptions(options));
  }

  @Override
  public List<Row> run(SparkSession spark) {
    CleanOptions chosen = chosen();
    TableHandle target = TableName.require(spark, table).forChange().recordedAs(statement);
    CleanResult result = SparkTasks.unwrapping(() -> target.maintenance().clean(chosen));
    TableName name = TableName.resolve(spark, table);
    if (!chosen.dryRun()) {
      TableName.refresh(spark, table);
      if (name.hasDatabase()) {
        name.drops().sweep(name.database());
      }
    }
    List<Object> cells =
        new ArrayList<>(
            List.of(
                result.horizon(),
                result.segments(),
                result.files(),
                result.bytes(),
                result.logEntries()));
    if (chosen.force()) {
      cells.add(
          Stream.concat(target.remnants().stream(), droppedNamesakes(name)).toArray(String[]::new));
    }
    return List.of(RowFactory.create(cells.toArray()));
  }

  private static Stream<String> droppedNamesakes(TableName name) {
    return !name.hasDatabase()
        ? Stream.empty()
        : name.drops().named(name.identifier()).stream()
            .filter(dropped -> !dropped.entry().external())
            .map(
                dropped ->
                    "dropped table %s, with the id %s: PURGE DROPPED TABLE"
                        .formatted(dropped.name(), dropped.id()));
  }
}
