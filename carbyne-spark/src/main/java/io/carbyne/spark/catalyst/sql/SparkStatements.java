package io.carbyne.spark.catalyst.sql;

import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.catalyst.change.ChangeRows;
import io.carbyne.spark.catalyst.change.ExplainChange;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.command.ListPartitions;
import io.carbyne.spark.command.PurgeDropped;
import io.carbyne.spark.command.RemovePartitions;
import io.carbyne.spark.command.Statement;
import io.carbyne.spark.table.SparkTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.PartitionSpec;
import org.apache.spark.sql.catalyst.analysis.UnresolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedPartitionSpec;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTable;
import org.apache.spark.sql.catalyst.plans.logical.DropPartitions;
import org.apache.spark.sql.catalyst.plans.logical.DropTable;
import org.apache.spark.sql.catalyst.plans.logical.LoadData;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ShowPartitions;
import org.apache.spark.sql.catalyst.plans.logical.TruncatePartition;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.command.CreateTableLikeCommand;
import org.apache.spark.sql.execution.command.ExplainCommand;
import org.jspecify.annotations.Nullable;

/** Takes over the statements that Spark parses but cannot run on Carbyne's tables. */
public final class SparkStatements extends Rule<LogicalPlan> {
  private final SparkSession spark;

  public SparkStatements(SparkSession spark) {
    this.spark = spark;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    Optional<ChangeRows> change = ChangeRows.of(plan);
    if (change.isPresent()) {
      return TableName.find(spark, change.get().table()).isPresent()
          ? new StatementPlan(change.get())
          : plan;
    }
    if (plan instanceof ExplainCommand explain) {
      return ChangeRows.of(explain.logicalPlan())
          .filter(found -> TableName.find(spark, found.table()).isPresent())
          .<LogicalPlan>map(found -> new StatementPlan(new ExplainChange(found, explain.mode())))
          .orElse(plan);
    }
    if (plan instanceof DropTable drop
        && drop.purge()
        && drop.child() instanceof UnresolvedIdentifier name) {
      return PurgeDropped.ifOnlyDropped(spark, Scala.list(name.nameParts()))
          .<LogicalPlan>map(StatementPlan::new)
          .orElse(plan);
    }
    if (plan instanceof CreateTableLikeCommand like && asksForOurFormat(like)) {
      return new StatementPlan(new CreateLike(Scala.list(like.sourceTable().nameParts()), like));
    }
    return tableOf(plan)
        .flatMap(
            table -> statement(plan, table).filter(s -> TableName.find(spark, table).isPresent()))
        .<LogicalPlan>map(StatementPlan::new)
        .orElse(plan);
  }

  private boolean asksForOurFormat(CreateTableLikeCommand like) {
    return like.provider().isDefined()
        ? SparkTable.isFormat(like.provider().get())
        : like.fileFormat().serde().isEmpty()
            && SparkTable.isFormat(spark.sessionState().conf().defaultDataSourceName());
  }

  private static Optional<List<String>> tableOf(LogicalPlan plan) {
    if (plan instanceof CreateTableLikeCommand like) {
      return Optional.of(Scala.list(like.sourceTable().nameParts()));
    }
    return plan.children().size() == 1 && plan.children().head() instanceof UnresolvedTable table
        ? Optional.of(Scala.list(table.multipartIdentifier()))
        : Optional.empty();
  }

  private static Optional<Statement> statement(LogicalPlan plan, List<String> table) {
    if (plan instanceof ShowPartitions show) {
      return Optional.of(
          new ListPartitions(
              table, Scala.optional(show.pattern()).map(SparkStatements::texts).orElse(Map.of())));
    } else if (plan instanceof DropPartitions drop) {
      return Optional.of(
          new RemovePartitions(
              table,
              Scala.list(drop.parts()).stream().map(SparkStatements::texts).toList(),
              drop.ifExists(),
              "DROP PARTITION"));
    } else if (plan instanceof TruncatePartition truncate) {
      return Optional.of(
          new RemovePartitions(
              table, List.of(texts(truncate.partitionSpec())), true, "TRUNCATE TABLE PARTITION"));
    } else if (plan instanceof CreateTableLikeCommand like) {
      return Optional.of(new CreateLike(table, like));
    } else if (plan instanceof LoadData load) {
      List<LoadFiles.Level> levels = new ArrayList<>();
      Scala.optional(load.partition())
          .ifPresent(
              spec ->
                  Scala.map(spec)
                      .forEach((name, text) -> levels.add(new LoadFiles.Level(name, true, text))));
      return Optional.of(
          new LoadFiles(table, load.path(), load.isLocal(), load.isOverwrite(), levels, List.of()));
    }
    return Optional.empty();
  }

  private static Map<String, @Nullable String> texts(PartitionSpec spec) {
    return Scala.map(((UnresolvedPartitionSpec) spec).spec());
  }
}
