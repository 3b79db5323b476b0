package io.carbyne.core.rewrite;

import io.carbyne.core.expr.Arithmetic;
import io.carbyne.core.expr.ExactTypes;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.join.JoinInput;
import io.carbyne.core.plan.Assignment;
import io.carbyne.core.plan.JoinNode;
import io.carbyne.format.type.Field;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * How the stored columns of tables reach the output of a part of a plan. Both maps go by slot.
 *
 * @param sources stored columns that each hold every value of the slot that is not null
 * @param targets stored columns that can safely be filtered by keys: doing so removes only the
 *     output rows whose slot has none of the keys, and changes no other output
 */
record ColumnLineage(Map<Integer, Set<Origin>> sources, Map<Integer, Set<Origin>> targets) {
  /** The lineage of a part through which no key may pass. */
  static final ColumnLineage NONE = new ColumnLineage(Map.of(), Map.of());

  record Origin(JoinInput input, Field column) {}

  Set<Origin> sourcesOf(Expr expr) {
    return slotCarriedBy(expr).map(sources::get).orElse(Set.of());
  }

  Set<Origin> targetsOf(Expr expr) {
    return slotCarriedBy(expr).map(targets::get).orElse(Set.of());
  }

  /** The slot whose stored values an expression gives unchanged, if there is one. */
  private static Optional<Integer> slotCarriedBy(Expr expr) {
    if (expr.calls(Arithmetic.CAST)) {
      Expr operand = expr.operands().get(0);
      return ExactTypes.isInteger(operand.type())
              && ExactTypes.holdsUnchanged(expr.type(), operand.type())
          ? slotCarriedBy(operand)
          : Optional.empty();
    }
    return expr instanceof Expr.Column column ? Optional.of(column.slot()) : Optional.empty();
  }

  /** The lineage above a node that computes these columns. */
  ColumnLineage through(List<Assignment> assignments) {
    ColumnLineage above = new ColumnLineage(new HashMap<>(), new HashMap<>());
    for (Assignment assignment : assignments) {
      above.sources.put(assignment.column().slot(), sourcesOf(assignment.value()));
      above.targets.put(assignment.column().slot(), targetsOf(assignment.value()));
    }
    return above;
  }

  /** The lineage above a join of two sides. */
  static ColumnLineage joined(JoinNode join, ColumnLineage left, ColumnLineage right) {
    boolean keepsLeft = join.kind().keepsUnmatchedLeft();
    boolean keepsRight = join.kind().keepsUnmatchedRight();
    ColumnLineage above = new ColumnLineage(new HashMap<>(left.sources), new HashMap<>());
    above.sources.putAll(right.sources);
    // Dropping a row on the optional side of an outer join would turn output into nulls.
    above.targets.putAll(keepsRight ? Map.of() : left.targets);
    above.targets.putAll(keepsLeft ? Map.of() : right.targets);
    for (JoinNode.Key key : keepsLeft || keepsRight ? List.<JoinNode.Key>of() : join.keys()) {
      slotCarriedBy(key.left())
          .ifPresent(
              one ->
                  slotCarriedBy(key.right())
                      .ifPresent(
                          other -> {
                            unite(above.sources, one, other);
                            unite(above.targets, one, other);
                          }));
    }
    return above;
  }

  /** Two slots that are equal in every row have each other's origins too. */
  private static void unite(Map<Integer, Set<Origin>> origins, int one, int other) {
    Set<Origin> both = new LinkedHashSet<>(origins.getOrDefault(one, Set.of()));
    both.addAll(origins.getOrDefault(other, Set.of()));
    origins.put(one, both);
    origins.put(other, both);
  }
}
