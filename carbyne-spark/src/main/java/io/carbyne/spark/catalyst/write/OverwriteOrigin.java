package io.carbyne.spark.catalyst.write;

import io.carbyne.spark.catalyst.shim.Scala;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OverwriteByExpression;
import org.apache.spark.sql.catalyst.plans.logical.OverwritePartitionsDynamic;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.Option;

/**
 * What the user's statement said about the rows that an overwrite replaces. Spark resolves an
 * INSERT OVERWRITE and an overwrite by a condition to the same node, so this is noted before it
 * does.
 */
public final class OverwriteOrigin {
  /**
   * How many values an insert's PARTITION clause gives. It is empty for an overwrite by a
   * condition.
   */
  private static final TreeNodeTag<OptionalLong> FIXED_LEVELS =
      new TreeNodeTag<>("carbyne.fixedLevels");

  private OverwriteOrigin() {}

  /** Marks inserts while they can still be told from overwrites by a condition. */
  public static final class Mark extends Rule<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
      return plan.resolveOperators(Scala.rewrite(Mark::mark));
    }

    private static LogicalPlan mark(LogicalPlan plan) {
      if (plan instanceof InsertIntoStatement insert) {
        plan.setTagValue(
            FIXED_LEVELS,
            OptionalLong.of(
                Scala.list(insert.partitionSpec().values()).stream()
                    .filter(Option::isDefined)
                    .count()));
      } else if (plan instanceof OverwriteByExpression write
          && plan.getTagValue(FIXED_LEVELS).isEmpty()) {
        boolean isInsertInto =
            !write.isByName()
                && write.table() instanceof DataSourceV2Relation
                && write.deleteExpr().equals(Literal.TrueLiteral());
        // Any other overwrite has a condition, and once resolved could pass for an insertInto.
        plan.setTagValue(FIXED_LEVELS, isInsertInto ? OptionalLong.of(0) : OptionalLong.empty());
      }
      return plan;
    }
  }

  /** How many partition values an insert gives. Empty if the write is not an insert. */
  static OptionalLong fixedLevels(V2WriteCommand write) {
    return mark(write).orElse(OptionalLong.empty());
  }

  private static Optional<OptionalLong> mark(V2WriteCommand write) {
    return Scala.optional(((LogicalPlan) write).getTagValue(FIXED_LEVELS));
  }

  /** The condition that the user gave an overwrite, other than a PARTITION clause. */
  public static Optional<Expression> conditionOf(V2WriteCommand write) {
    return write instanceof OverwriteByExpression overwrite
            && fixedLevels(write).isEmpty()
            && !(write.isByName() && overwrite.deleteExpr().equals(Literal.TrueLiteral()))
        ? Optional.of(overwrite.deleteExpr())
        : Optional.empty();
  }

  /** Whether the write is an overwrite for which the user chose no rows and no partitions. */
  public static boolean choosesNothing(V2WriteCommand write) {
    if (write instanceof OverwriteByExpression overwrite) {
      return overwrite.deleteExpr().equals(Literal.TrueLiteral());
    }
    // Of the DataFrame's writers, only overwritePartitions makes a dynamic overwrite by name.
    return write instanceof OverwritePartitionsDynamic
        && mark(write).map(OptionalLong.of(0)::equals).orElse(!write.isByName());
  }
}
