package io.carbyne.spark.catalyst.write;

import io.carbyne.spark.catalyst.scan.Relations;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.table.SparkTable;
import java.util.List;
import java.util.OptionalInt;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.plans.logical.WriteDelta;
import org.apache.spark.sql.catalyst.rules.Rule;

/** Shuffles a write's rows where its table's partitions or global sort need that. */
public final class DistributeWrites extends Rule<LogicalPlan> {

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (!(plan instanceof V2WriteCommand write)
        || (plan instanceof WriteDelta change && change.projections().rowProjection().isEmpty())) {
      return plan;
    }
    return Relations.tableOf(write.table())
        .map(SparkTable::definition)
        .map(
            table ->
                Distribution.apply(
                    table, table.schema(), columns(write), write.query(), OptionalInt.empty()))
        .map(rows -> (LogicalPlan) write.withNewQuery(rows))
        .orElse(plan);
  }

  /** A change's rows also say what to do with them, and where. */
  private static List<Attribute> columns(V2WriteCommand write) {
    List<Attribute> output = Scala.list(write.query().output());
    return write instanceof WriteDelta change
        ? Scala.list(change.projections().rowProjection().get().colOrdinals()).stream()
            .map(at -> output.get((Integer) at))
            .toList()
        : output;
  }
}
