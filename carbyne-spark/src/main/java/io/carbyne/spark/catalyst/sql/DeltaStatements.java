package io.carbyne.spark.catalyst.sql;

import io.carbyne.format.CarbyneException;
import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.command.CleanFiles;
import io.carbyne.spark.command.DescribeDetail;
import io.carbyne.spark.command.DescribeHistory;
import io.carbyne.spark.command.Restore;
import io.carbyne.spark.command.Statement;
import io.carbyne.spark.options.Versions;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import scala.Option;
import scala.Product;
import scala.collection.immutable.Seq;

/**
 * Reclaims DESCRIBE HISTORY and DETAIL, RESTORE, OPTIMIZE and VACUUM on Carbyne tables when Delta's
 * parser has parsed them first. Delta's plans are read by field position, since its classes may not
 * be on the class path.
 */
public final class DeltaStatements extends Rule<LogicalPlan> {
  private static final String HISTORY = "org.apache.spark.sql.delta.commands.DescribeDeltaHistory";
  private static final String DETAIL =
      "org.apache.spark.sql.delta.commands.DescribeDeltaDetailCommand";
  private static final String RESTORE =
      "org.apache.spark.sql.catalyst.plans.logical.RestoreTableStatement";

  private static final String OPTIMIZE = "org.apache.spark.sql.delta.commands.OptimizeTableCommand";
  private static final String VACUUM = "io.delta.tables.execution.VacuumTableCommand";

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
          case OPTIMIZE -> tableOf(plan).map(table -> optimize(table, plan));
          case VACUUM -> tableOf(plan).map(table -> vacuum(table, plan));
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

  private static Statement optimize(List<String> table, LogicalPlan plan) {
    // The columns of ZORDER BY are no field of the plan, and only its copies are given them.
    boolean hasZOrder = !((Seq<?>) plan.otherCopyArgs().head()).isEmpty();
    Product context = (Product) plan.productElement(2);
    if (hasZOrder || text(context, 0).isPresent() || context.productElement(4).equals(true)) {
      throw onlyDelta(Optimize.USAGE);
    }
    return new Optimize(
        table,
        Scala.list((Seq<?>) plan.productElement(1)).stream().findFirst().map(Object::toString));
  }

  private static Statement vacuum(List<String> table, Product plan) {
    if (text(plan, 2).or(() -> text(plan, 3)).or(() -> text(plan, 5)).isPresent()) {
      throw onlyDelta(CleanFiles.VACUUM_USAGE);
    }
    return CleanFiles.vacuum(
        table,
        text(plan, 1).map(hours -> new BigDecimal(hours).toPlainString()),
        plan.productElement(4).equals(true));
  }

  private static CarbyneException onlyDelta(String usage) {
    return CarbyneException.invalid(
        "That form of the statement is only for Delta's tables. Write: %s", usage);
  }

  private static Optional<String> text(Product plan, int element) {
    return Scala.optional((Option<?>) plan.productElement(element)).map(Object::toString);
  }
}
