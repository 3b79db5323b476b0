package io.carbyne.spark.catalyst.change;

import io.carbyne.format.CarbyneException;
import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.catalyst.scan.Relations;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.change.ChangeTarget;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.command.SaveAsV1TableCommand;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.Function1;
import scala.runtime.BoxedUnit;

/** Refuses the commands with which Spark would remove rows that the user did not mean. */
public record RowLossCheck(SparkSession spark) implements Function1<LogicalPlan, BoxedUnit> {

  @Override
  public BoxedUnit apply(LogicalPlan plan) {
    if (ChangeRows.isChange(plan)) {
      refuseView(plan.children().head());
    } else if (plan instanceof SaveAsV1TableCommand save && save.mode() == SaveMode.Overwrite) {
      refuseOtherFormat(save.tableDesc().identifier());
    }
    return BoxedUnit.UNIT;
  }

  /** Once the scan has taken a view's filter, Spark would truncate the table beneath it. */
  private static void refuseView(LogicalPlan target) {
    for (LogicalPlan leaf : Scala.list(target.collectLeaves())) {
      if (leaf instanceof DataSourceV2Relation read
          && !(read.table() instanceof ChangeTarget)
          && Relations.tableOf(read).isPresent()) {
        throw CarbyneException.invalid(
            "The rows of %s cannot be changed through a view or a WITH clause. Name the table itself.",
            read.table().name());
      }
    }
  }

  /** Spark would delete the table's folder first, even if the new rows are read from it. */
  private void refuseOtherFormat(TableIdentifier given) {
    TableIdentifier name = spark.sessionState().catalog().qualifyIdentifier(given);
    if (TableName.find(spark, Scala.list(name.nameParts())).isPresent()) {
      throw CarbyneException.invalid(
          "%s is a Carbyne table, and saveAsTable would drop it for one of another format. Add"
              + " format(\"carbyne\"), or drop it first.",
          name.unquotedString());
    }
  }
}
