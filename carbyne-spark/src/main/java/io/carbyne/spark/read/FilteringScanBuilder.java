package io.carbyne.spark.read;

import io.carbyne.core.expr.Expr;
import io.carbyne.core.plan.FilterNode;
import io.carbyne.core.plan.ScanNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;

/**
 * A scan builder that also accepts Spark's predicates. The extension's rule sees every condition
 * before Spark offers any, so this matters only in a session without the extension.
 */
public final class FilteringScanBuilder extends CarbyneScanBuilder
    implements SupportsPushDownV2Filters {
  private final List<Predicate> pushed = new ArrayList<>();

  public FilteringScanBuilder(ScanNode scan) {
    super(scan);
  }

  @Override
  public Predicate[] pushPredicates(Predicate[] offered) {
    Predicates translator = new Predicates(scan().schema());
    List<Predicate> left = new ArrayList<>();
    List<Expr> conditions = new ArrayList<>();
    for (Predicate predicate : offered) {
      Optional<Expr> condition = translator.translate(predicate);
      condition.ifPresent(conditions::add);
      (condition.isPresent() ? pushed : left).add(predicate);
    }
    push(new FilterNode(scan(), conditions));
    return left.toArray(Predicate[]::new);
  }

  @Override
  public Predicate[] pushedPredicates() {
    return pushed.toArray(Predicate[]::new);
  }
}
