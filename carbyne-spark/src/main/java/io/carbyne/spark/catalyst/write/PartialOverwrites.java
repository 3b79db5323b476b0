package io.carbyne.spark.catalyst.write;

import io.carbyne.spark.catalyst.scan.Relations;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.options.WriteOptions;
import io.carbyne.spark.table.Definitions;
import io.carbyne.spark.table.SparkTable;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OverwriteByExpression;
import org.apache.spark.sql.catalyst.plans.logical.OverwritePartitionsDynamic;
import org.apache.spark.sql.catalyst.plans.logical.ReplaceTableAsSelect;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.internal.SQLConf;

/**
 * {@code saveAsTable} in the mode overwrite asks for a new table in the old one's place. With an
 * option or a setting that keeps some rows or columns, it becomes an overwrite of the table that is
 * there.
 */
public final class PartialOverwrites {
  private PartialOverwrites() {}

  public static LogicalPlan rewrite(SparkSession spark, WriterCalls calls, LogicalPlan plan) {
    if (!(plan instanceof ReplaceTableAsSelect replace)
        || replace.tableSpec().provider().exists(format -> !SparkTable.isFormat(format))) {
      return plan;
    }
    boolean sessionIsDynamic =
        CreateTables.nameOf(replace.name()).filter(calls::cameFromSaveAsTable).isPresent()
            && spark
                .conf()
                .get(SQLConf.PARTITION_OVERWRITE_MODE().key())
                .equalsIgnoreCase("dynamic");
    if (replace.writeOptions().isEmpty() && !sessionIsDynamic) {
      return plan;
    }
    DataSourceV2Relation target =
        CreateTables.nameOf(replace.name())
            .flatMap(name -> Relations.named(spark, name))
            .orElse(null);
    if (target == null) {
      return plan;
    }
    WriteOptions options = new WriteOptions(Scala.map(replace.writeOptions()));
    SparkTable table = (SparkTable) target.table();
    boolean dynamic =
        options.isDynamic()
            || (sessionIsDynamic
                && options.leavesModeToSession()
                && options.overwriteMode().replacesWrittenPartitions(table.definition(), 0));
    if (!dynamic && !options.keepsTable()) {
      return plan;
    }
    Definitions.checkDescribes(
        new TableInfo.Builder()
            .withColumns(new Column[0])
            .withPartitions(Scala.list(replace.partitioning()).toArray(Transform[]::new))
            .withProperties(Scala.map(replace.tableSpec().properties()))
            .build(),
        table.source().table());
    return dynamic
        ? OverwritePartitionsDynamic.byName(target, replace.query(), replace.writeOptions())
        : OverwriteByExpression.byName(
            target, replace.query(), Literal.TrueLiteral(), replace.writeOptions());
  }
}
