package io.carbyne.spark.catalyst.sql;

import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.command.DescribeDetail;
import io.carbyne.spark.command.DescribeHistory;
import io.carbyne.spark.command.Restore;
import io.carbyne.spark.command.Statement;
import io.carbyne.spark.options.Versions;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import scala.Option;
import scala.Product;

/**
 * Reclaims DESCRIBE HISTORY, DESCRIBE DETAIL and RESTORE on Carbyne tables when Delta's parser has
 * parsed them first. Delta's plans are read by field position, since its classes may not be on the
 * class path.
 */
public final class DeltaStatements extends Rule<LogicalPlan> {
  private static final String HISTORY = "org.apache.spark.sql.delta.commands.DescribeDeltaHistory";
  private static final String DETAIL =
      "org.apache.spark.sql.delta.commands.DescribeDeltaDetailCommand";
  private static final String RESTORE =
      "org.apache.spark.sql.catalyst.plans.logical.RestoreTableStatement";

  private final SparkSession spark;

  public DeltaStatements(SparkSession spark) {
    this.spark = spark;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    Optional<Statement> ours =
        switch (plan.getClass().getName()) {
          case HISTORY -> tableOf(plan).map(table -> history(table, plan));
          case DETAIL -> tableOf(plan).map(DescribeDetail::new);
          case RESTORE ->
              tableOf(plan.children().head()).map(table -> restore(table, plan.children().head()));
          default -> Optional.empty();
        };
    return ours.<LogicalPlan>map(StatementPlan::new).orElse(plan);
  }

  private Optional<List<String>> tableOf(Product plan) {
    Object target = plan.productElement(0);
    Optional<List<String>> name = Optional.empty();
    if (target instanceof UnresolvedTable table) {
      name = Optional.of(Scala.list(table.multipartIdentifier()));
    } else if (target instanceof UnresolvedRelation relation) {
      name = Optional.of(Scala.list(relation.multipartIdentifier()));
    }
    return name.filter(parts -> TableName.find(spark, parts).isPresent());
  }

  private static Statement history(List<String> table, Product plan) {
    return new DescribeHistory(table, text(plan, 1).map(Long::parseLong).orElse(Long.MAX_VALUE));
  }

  private static Statement restore(List<String> table, Product timeTravel) {
    return new Restore(
        table,
        target ->
            text(timeTravel, 2)
                .map(version -> Versions.find(target, version))
                .orElseGet(
                    () ->
                        target.snapshotAsOf(
                            Versions.parseTime(text(timeTravel, 1).orElseThrow()))));
  }

  private static Optional<String> text(Product plan, int element) {
    return Scala.optional((Option<?>) plan.productElement(element)).map(Object::toString);
  }
}
