package io.carbyne.spark.catalyst.sql;

import io.carbyne.core.connect.InsertOperation;
import io.carbyne.core.connect.OverwriteScope;
import io.carbyne.core.meta.LoadResult;
import io.carbyne.core.meta.RetryKey;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.format.CarbyneException;
import io.carbyne.load.FixedColumns;
import io.carbyne.load.LoadOptions;
import io.carbyne.load.Rejects;
import io.carbyne.spark.carbondata.IgnoredProperties;
import io.carbyne.spark.carbondata.LoadSettings;
import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.catalyst.load.FileLoad;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.command.Statement;
import io.carbyne.spark.options.WriteOptions;
import io.carbyne.spark.table.Compactors;
import io.carbyne.spark.table.PartitionSpec;
import io.carbyne.spark.table.SparkTable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** LOAD DATA. */
record LoadFiles(
    List<String> table,
    String paths,
    boolean local,
    boolean overwrite,
    List<Level> partition,
    List<Map.Entry<String, String>> options)
    implements Statement {

  /** A column of the PARTITION clause. Unless it is fixed, its values come from the files. */
  record Level(String column, boolean fixed, @Nullable String value) {}

  @Override
  public StructType columns() {
    return new StructType()
        .add("segment_id", DataTypes.StringType)
        .add("rows_loaded", DataTypes.LongType)
        .add("bad_records", DataTypes.LongType)
        .add("lines_skipped", DataTypes.LongType)
        .add("note", DataTypes.StringType);
  }

  @Override
  public List<Row> run(SparkSession spark) {
    SparkTable target = TableName.require(spark, table);
    Row result =
        target
            .forChange()
            .runWithRetries(
                target.source().snapshot(),
                transaction ->
                    load(spark, target.at(transaction.snapshot()).writtenIn(() -> transaction)));
    Compactors.of(spark, target.forChange()).afterLoad(target.definition());
    TableName.refresh(spark, table);
    return List.of(result);
  }

  /** Runs one attempt at the load, in the transaction that {@code target} carries. */
  Row load(SparkSession spark, SparkTable target) {
    TableDefinition definition = target.definition();
    LoadOptions settings =
        new LoadOptions(
            IgnoredProperties.removeFrom(options), name -> sessionDefault(spark, definition, name));
    IgnoredProperties.warn(options.stream().map(Map.Entry::getKey).toList());
    PartitionSpec fixed = fixedLevels(definition);
    InsertOperation load =
        target
            .beginInsert(InsertOperation.Kind.LOAD, replaced(definition, fixed))
            .sortingBy(settings.values());
    settings.label().map(RetryKey.Label::new).ifPresent(load::once);
    if (fixed.namesOnePartition(definition)) {
      load.intoOnePartition();
    }
    // A repeated load is skipped before its files are listed, since they may have been moved by
    // now.
    if (load.isRepeat()) {
      return row(LoadResult.SKIPPED, Rejects.NONE, settings);
    }
    FileLoad.Written written =
        new FileLoad(spark, load.handle(), new FixedColumns(definition, fixed.values()), settings)
            .write(paths, local, overwrite);
    return row(load.commit(written.parts()), written.rejects(), settings);
  }

  private static Row row(LoadResult result, Rejects rejects, LoadOptions settings) {
    return result.skipped()
        ? RowFactory.create(
            null,
            0L,
            0L,
            0L,
            "Skipped: the table already has the label '%s'."
                .formatted(settings.label().orElseThrow()))
        : RowFactory.create(
            result.segmentId(),
            result.rows(),
            rejects.badRecords(),
            rejects.skippedLines(),
            rejects.fields().note().orElse(null));
  }

  /** A table's own property, such as its SORT_SCOPE, wins over the session's setting. */
  private static Optional<String> sessionDefault(
      SparkSession spark, TableDefinition table, String option) {
    return LoadSettings.defaultOf(option, key -> Scala.optional(spark.conf().getOption(key)))
        .filter(value -> !table.properties().values().containsKey(option));
  }

  private PartitionSpec fixedLevels(TableDefinition definition) {
    Set<Integer> seen = new HashSet<>();
    Map<String, @Nullable String> texts = new HashMap<>();
    for (Level level : partition) {
      int number = PartitionSpec.level(definition, level.column);
      if (!seen.add(number) || !definition.partitioning().get(number).isIdentity()) {
        throw CarbyneException.invalid(
            "PARTITION names %s twice, or names it though it follows from a time. Remove it.",
            level.column);
      }
      if (level.fixed) {
        texts.put(level.column, level.value);
      }
    }
    return PartitionSpec.parse(definition, texts);
  }

  private Optional<OverwriteScope> replaced(TableDefinition definition, PartitionSpec fixed) {
    return overwrite
        ? Optional.of(
            OverwriteScope.of(
                new WriteOptions(Map.of()).overwriteMode(), definition, fixed.values()))
        : Optional.empty();
  }
}
