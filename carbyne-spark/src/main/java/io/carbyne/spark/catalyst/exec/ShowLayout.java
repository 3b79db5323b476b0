package io.carbyne.spark.catalyst.exec;

import io.carbyne.core.meta.Bucketing;
import io.carbyne.spark.catalyst.shim.Conversions;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.table.Definitions;
import io.carbyne.spark.table.SparkTable;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.ResolvedTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ShowCreateTable;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.datasources.v2.ShowCreateTableExec;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * Makes SHOW CREATE TABLE print CLUSTER BY and CLUSTERED BY as users write them. Spark by itself
 * prints them as levels of partitions.
 */
public final class ShowLayout extends SparkStrategy {
  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    if (!(plan instanceof ShowCreateTable show
        && !show.asSerde()
        && show.child() instanceof ResolvedTable resolved
        && resolved.table() instanceof SparkTable table)) {
      return Scala.seq(List.of());
    }
    List<Transform> all = List.of(table.partitioning());
    List<Transform> levels = Definitions.levels(table.partitioning());
    if (levels.size() == all.size()) {
      return Scala.seq(List.of());
    }
    String clause = clause(all.get(levels.size()), table.definition().bucketing());
    String statement =
        new ShowCreateTableExec(show.output(), resolved)
            .run()
            .head()
            .getString(0)
            .replace(partitionedBy(all), partitionedBy(levels) + clause);
    InternalRow row = Conversions.row(List.of(UTF8String.fromString(statement)));
    return Scala.seq(
        List.of(new LocalTableScanExec(show.output(), Scala.seq(List.of(row)), Option.empty())));
  }

  private static String clause(Transform layout, @Nullable Bucketing buckets) {
    String columns = listed(List.of(layout.references()));
    return buckets == null
        ? "\nCLUSTER BY " + columns
        : "\nCLUSTERED BY " + columns + " INTO " + buckets.count() + " BUCKETS";
  }

  private static String partitionedBy(List<Transform> levels) {
    return levels.isEmpty() ? "" : "\nPARTITIONED BY " + listed(levels);
  }

  private static String listed(List<? extends Expression> items) {
    return items.stream().map(Expression::describe).collect(Collectors.joining(", ", "(", ")"));
  }
}
