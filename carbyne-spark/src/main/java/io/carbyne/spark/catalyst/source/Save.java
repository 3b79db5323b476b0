package io.carbyne.spark.catalyst.source;

import io.carbyne.core.connect.PendingTable;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.meta.OverwriteMode;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.catalyst.write.MergeSchema;
import io.carbyne.spark.options.TableOptions;
import io.carbyne.spark.options.WriteOptions;
import io.carbyne.spark.table.Definitions;
import io.carbyne.spark.table.SparkTable;
import io.carbyne.spark.table.Staged;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.analysis.NamedRelation;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.AppendData;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OverwriteByExpression;
import org.apache.spark.sql.catalyst.plans.logical.OverwritePartitionsDynamic;
import org.apache.spark.sql.connector.catalog.CatalogV2Util;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.Option;

/**
 * Implements {@code DataFrameWriter.save} for every save mode. An existing table keeps its
 * definition.
 */
final class Save {
  private final Target target;
  private final Dataset<Row> rows;
  private final Map<String, String> given;
  private final WriteOptions options;

  Save(Target target, Dataset<Row> rows) {
    this.target = target;
    this.rows = rows;
    this.given = new HashMap<>(TableOptions.withoutTarget(target.options()).asCaseSensitiveMap());
    Optional.ofNullable(target.options().get(TableOptions.PATH))
        .ifPresent(path -> given.put(TableOptions.PATH, path));
    this.options = new WriteOptions(given);
  }

  void run(SaveMode mode) {
    Optional<SparkTable> existing = target.find();
    if (existing.isEmpty()) {
      create(mode);
    } else if (mode == SaveMode.ErrorIfExists) {
      throw new CarbyneException(
          ErrorCode.ALREADY_EXISTS,
          "The table %s already exists. Choose the save mode append, overwrite or ignore."
              .formatted(existing.get()));
    } else if (mode != SaveMode.Ignore) {
      if (mode == SaveMode.Overwrite && options.overwritesSchema()) {
        fill(existing.get().stageReplacement(describe(), "REPLACE TABLE"), mode);
      } else {
        write(existing.get(), mode);
      }
      target.name().ifPresent(name -> TableName.refresh(target.spark(), name));
    }
  }

  private void create(SaveMode mode) {
    TableInfo info = describe();
    try {
      fill(
          target
              .name()
              .map(name -> TableName.resolve(target.spark(), name).stageCreate(info))
              .orElseGet(() -> stageAtPath(info)),
          mode);
    } catch (CarbyneException e) {
      if (e.code() != ErrorCode.ALREADY_EXISTS || target.find().isEmpty()) {
        throw e;
      }
      // Another writer has created the table meanwhile, so the save mode now applies to that table.
      run(mode);
    }
  }

  private StagedTable stageAtPath(TableInfo info) {
    TableHandle table = target.atPath();
    Definitions.checkPlace(table.storage());
    PendingTable creation = table.beginCreation(Definitions.of(info, 1));
    return new Staged(
        SparkTable.toCreate(table.storage().location(), creation, /* external= */ true),
        creation::finish,
        creation::abort);
  }

  private TableInfo describe() {
    return Definitions.describe(
        options, CatalogV2Util.structTypeToV2Columns(rows.schema().asNullable()));
  }

  private void fill(StagedTable staged, SaveMode mode) {
    Staged.fill(
        staged,
        () -> {
          write(staged, mode);
          return staged;
        });
  }

  private void write(org.apache.spark.sql.connector.catalog.Table table, SaveMode mode) {
    NamedRelation relation = DataSourceV2Relation.create(table, Option.empty(), Option.empty());
    LogicalPlan query = rows.queryExecution().analyzed();
    LogicalPlan plan;
    if (mode != SaveMode.Overwrite) {
      plan = AppendData.byName(relation, query, Scala.map(given));
    } else if (options.overwriteMode() == OverwriteMode.STATIC
        || options.replaceWhere().isPresent()) {
      plan = OverwriteByExpression.byName(relation, query, Literal.TrueLiteral(), Scala.map(given));
    } else {
      plan = OverwritePartitionsDynamic.byName(relation, query, Scala.map(given));
    }
    target
        .spark()
        .sessionState()
        .executePlan(MergeSchema.rewrite(target.spark(), plan), CommandExecutionMode.ALL())
        .assertCommandExecuted();
  }
}
