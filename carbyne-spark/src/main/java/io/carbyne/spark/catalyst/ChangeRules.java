package io.carbyne.spark.catalyst;

import io.carbyne.spark.catalyst.change.ChangeRows;
import io.carbyne.spark.catalyst.change.RerunWrites;
import io.carbyne.spark.catalyst.change.RowLossCheck;
import io.carbyne.spark.catalyst.sql.SparkStatements;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/** Registers the rules of this package. */
public final class ChangeRules {
  private ChangeRules() {}

  public static void addTo(SparkSessionExtensions extensions) {

    // A table that IDENTIFIER() names is known only now.
    extensions.injectPostHocResolutionRule(
        spark ->
            new Rule<>() {
              @Override
              public LogicalPlan apply(LogicalPlan plan) {
                return ChangeRows.of(plan).isPresent()
                    ? new SparkStatements(spark).apply(plan)
                    : plan;
              }
            });
    extensions.injectPostHocResolutionRule(spark -> new RerunWrites.Remember());
    extensions.injectCheckRule(RowLossCheck::new);
    extensions.injectPlannerStrategy(RerunWrites::new);
  }
}
