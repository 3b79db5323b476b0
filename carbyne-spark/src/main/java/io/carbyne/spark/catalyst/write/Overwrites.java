package io.carbyne.spark.catalyst.write;

import io.carbyne.core.meta.OverwriteMode;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.CarbyneException;
import io.carbyne.spark.catalyst.scan.Relations;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.options.TableOptions;
import io.carbyne.spark.options.WriteOptions;
import io.carbyne.spark.table.SparkTable;
import io.carbyne.spark.table.Staged;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.AppendData;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OverwriteByExpression;
import org.apache.spark.sql.catalyst.plans.logical.OverwritePartitionsDynamic;
import org.apache.spark.sql.catalyst.plans.logical.RowLevelWrite;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.Option;

/**
 * Narrows an INSERT OVERWRITE to the partitions that it writes, and tells an overwrite when its
 * rows come from its own table.
 */
public final class Overwrites extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.resolveOperators(Scala.rewrite(Overwrites::rewrite));
  }

  private static LogicalPlan rewrite(LogicalPlan plan) {
    if (!(plan instanceof V2WriteCommand write)
        || plan instanceof RowLevelWrite
        || !plan.resolved()) {
      return plan;
    }
    SparkTable table = Relations.tableOf(write.table()).orElse(null);
    if (table == null) {
      return plan;
    }
    WriteOptions options = new WriteOptions(Relations.optionsOf(write));
    if (options.overwritesSchema()
        && !(((DataSourceV2Relation) write.table()).table() instanceof Staged)
        && !table.isReplacement()) {
      throw CarbyneException.invalid(
          "%s needs save or saveAsTable in the mode overwrite. Use one of them, or remove the option.",
          TableOptions.OVERWRITE_SCHEMA);
    } else if (write instanceof AppendData) {
      return plan;
    }
    write = inMode(write, options, table);
    SparkTable target = table;
    for (DataSourceV2Relation read : Relations.in(write.query())) {
      target = versionRead(read, table).map(target::readByItsOverwrite).orElse(target);
    }
    if (!target.equals(table)) {
      write = write.withNewTable(Relations.over(target, (DataSourceV2Relation) write.table()));
    }
    return (LogicalPlan) write;
  }

  /** Spark chose between a static and a dynamic overwrite by the session's setting alone. */
  private static V2WriteCommand inMode(
      V2WriteCommand write, WriteOptions options, SparkTable table) {
    var given = Scala.map(Relations.optionsOf(write));
    if (write instanceof OverwriteByExpression) {
      OptionalLong fixed = OverwriteOrigin.fixedLevels(write);
      if (fixed.isPresent()
          && options
              .overwriteMode()
              .replacesWrittenPartitions(table.definition(), fixed.getAsLong())) {
        return new OverwritePartitionsDynamic(
            write.table(), write.query(), given, write.isByName(), Option.empty());
      } else if (options.isDynamic() && fixed.isEmpty()) {
        throw contradiction();
      }
    } else if (options.modeOption().equals(Optional.of(OverwriteMode.STATIC))) {
      if (!OverwriteOrigin.choosesNothing(write)) {
        throw contradiction();
      }
      return OverwriteByExpression.byName(
          write.table(), write.query(), Literal.TrueLiteral(), given);
    }
    return write;
  }

  private static CarbyneException contradiction() {
    return CarbyneException.invalid(
        "This overwrite chooses its own rows, and %s says otherwise. Remove the option.",
        TableOptions.PARTITION_OVERWRITE_MODE);
  }

  /**
   * The version of the target that a relation takes for the present one, if it reads the target.
   */
  private static Optional<Snapshot> versionRead(DataSourceV2Relation read, SparkTable target) {
    // Spark loads a named table again before it runs the query.
    return Relations.presentOf(read, target.source().table())
        .map(found -> (read.identifier().isDefined() ? target : found).source().snapshot());
  }
}
