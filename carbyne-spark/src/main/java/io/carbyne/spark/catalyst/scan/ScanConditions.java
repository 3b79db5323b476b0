package io.carbyne.spark.catalyst.scan;

import io.carbyne.core.expr.Expr;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.spark.catalyst.expr.ExprTranslator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * Conditions on a scan, divided into those that the scan evaluates and those that are left to
 * Spark.
 *
 * @param filters the taken conditions, translated to the core's expressions
 */
public record ScanConditions(List<Expression> taken, List<Expr> filters, List<Expression> left) {
  public static ScanConditions of(
      ScanRelation relation, ScanNode scan, List<Expression> conditions) {
    ScanConditions sorted =
        new ScanConditions(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    ExprTranslator translator = relation.translator(scan);
    for (Expression condition : conditions) {
      Optional<Expr> filter = translator.of(condition).filter(scan::canFilter);
      filter.ifPresent(sorted.filters::add);
      (filter.isPresent() ? sorted.taken : sorted.left).add(condition);
    }
    return sorted;
  }
}
