package io.carbyne.core.preaggregate;

import io.carbyne.core.expr.Arithmetic;
import io.carbyne.core.expr.ExactTypes;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.type.Type;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rewrites expressions and filters over a table's columns to use a pre-aggregate's keys. */
record StoredKeys(List<Expr> keys, Snapshot snapshot, FilterExprs columns) {
  /**
   * Whether a wanted expression gives a stored one's values wherever that did not fail. Their types
   * may differ in width, as they do once a column has been widened.
   */
  static boolean same(Expr stored, Expr wanted) {
    if (stored.equals(wanted) || wanted.accept(new SameForm(stored))) {
      return true;
    } else if (keepsDigits(stored)) {
      return same(stored.operands().get(0), wanted);
    }
    return keepsDigits(wanted)
        && ExactTypes.holdsUnchanged(wanted.type(), wanted.operands().get(0).type())
        && same(stored, wanted.operands().get(0));
  }

  /** Whether the visited expression differs from a stored one only in the widths of its types. */
  private record SameForm(Expr stored) implements Expr.Visitor<Boolean> {
    @Override
    public Boolean column(Expr.Column column) {
      return false;
    }

    @Override
    public Boolean constant(Expr.Constant constant) {
      return stored instanceof Expr.Constant old
          && typeSuffices(constant, /* neverOverflows= */ true)
          && Objects.equals(old.value(), constant.value());
    }

    @Override
    public Boolean call(Expr.Call call) {
      return stored instanceof Expr.Call old
          && old.function().equals(call.function())
          && typeSuffices(call, !call.function().canFail(call))
          && (sameOperands(old.operands(), call.operands())
              || (commutes(call)
                  && sameOperands(old.operands(), List.of(call.operand(1), call.operand(0)))));
    }

    @Override
    public Boolean time(Expr.Time time) {
      return false;
    }

    /**
     * Engines give the same arithmetic different types. A type that is narrower than the stored one
     * will do if no value overflows it.
     */
    private boolean typeSuffices(Expr wanted, boolean neverOverflows) {
      return ExactTypes.holdsUnchanged(wanted.type(), stored.type())
          || (neverOverflows && ExactTypes.holdsUnchanged(stored.type(), wanted.type()));
    }
  }

  private static boolean sameOperands(List<Expr> stored, List<Expr> wanted) {
    return stored.size() == wanted.size()
        && IntStream.range(0, stored.size()).allMatch(i -> same(stored.get(i), wanted.get(i)));
  }

  /** Engines order such operands differently: Trino turns {@code 1 + x} into {@code x + 1}. */
  private static boolean commutes(Expr expr) {
    return expr.calls(Arithmetic.ADD) || expr.calls(Arithmetic.MULTIPLY);
  }

  private static boolean keepsDigits(Expr expr) {
    if (!(expr instanceof Expr.Call call && call.function() == Arithmetic.CAST)) {
      return false;
    }
    Type from = call.operands().get(0).type();
    return ExactTypes.holdsUnchanged(call.type(), from)
        || ExactTypes.holdsUnchanged(from, call.type());
  }

  Expr require(Expr wanted) {
    Expr derived = derive(wanted);
    if (derived == null) {
      throw notGroupedFor(wanted.columns().map(Expr.Column::slot).toList());
    }
    return derived;
  }

  /**
   * Rewrites an expression over the keys. Returns null if the keys do not determine it, or if it
   * could fail.
   */
  @Nullable Expr derive(Expr wanted) {
    for (int i = 0; i < keys.size(); i++) {
      if (keys.get(i).type().layout() == wanted.type().layout() && same(keys.get(i), wanted)) {
        return new Expr.Column(i, wanted.type());
      }
    }
    for (int i = 0; i < keys.size(); i++) {
      if (keys.get(i) instanceof Expr.Time key && wanted instanceof Expr.Time time) {
        Expr coarser = new TimeKey(key, snapshot).derive(time, new Expr.Column(i, key.type()));
        if (coarser != null) {
          return coarser;
        }
      }
    }
    List<Expr> operands =
        wanted.operands().stream().flatMap(operand -> Stream.ofNullable(derive(operand))).toList();
    if (wanted instanceof Expr.Column || operands.size() < wanted.operands().size()) {
      return null;
    }
    Iterator<Expr> derived = operands.iterator();
    Expr rebuilt = wanted.mapOperands(operand -> derived.next());
    return rebuilt.canFail() ? null : rebuilt;
  }

  Filter require(Filter wanted) {
    return wanted.accept(new OnKeys());
  }

  /** Rewrites a filter as one on the keys, or throws if the keys do not decide it. */
  private final class OnKeys implements Filter.ShapeVisitor<Filter> {
    @Override
    public Filter constant(Filter.Constant constant) {
      return constant;
    }

    @Override
    public Filter and(Filter.And and) {
      return and.mapTests(test -> test.accept(this));
    }

    @Override
    public Filter or(Filter.Or or) {
      return or.mapTests(test -> test.accept(this));
    }

    @Override
    public Filter leaf(Filter.Leaf leaf) {
      Filter derived = derive(leaf);
      if (derived == null) {
        throw notGroupedFor(leaf.columnIds());
      }
      return derived;
    }

    @Override
    public Filter contains(Filter.Contains test) {
      throw notGroupedFor(test.columnIds());
    }

    @Override
    public Filter atKey(Filter.AtKey test) {
      throw notGroupedFor(test.columnIds());
    }

    @Override
    public Filter text(Filter.Text search) {
      throw notGroupedFor(search.columnIds());
    }

    @Override
    public Filter rows(Filter.Rows rows) {
      throw notGroupedFor(rows.columnIds());
    }
  }

  private @Nullable Filter derive(Filter.Leaf leaf) {
    Expr column = columns.column(leaf.columnId()).orElse(null);
    int id = column == null ? -1 : keys.indexOf(column);
    if (id >= 0) {
      return leaf.withColumn(id);
    }
    for (int i = 0; i < keys.size(); i++) {
      if (keys.get(i) instanceof Expr.Time key && TimeKey.source(key).equals(column)) {
        Filter derived =
            leaf instanceof Filter.IsNull
                ? leaf.withColumn(i)
                : new TimeKey(key, snapshot).derive(leaf, i);
        if (derived != null) {
          return derived;
        }
      }
    }
    return null;
  }

  private Rollup.Mismatch notGroupedFor(Collection<Integer> fieldIds) {
    Set<Integer> grouped =
        keys.stream().flatMap(Expr::columns).map(Expr.Column::slot).collect(Collectors.toSet());
    List<Integer> absent = fieldIds.stream().filter(id -> !grouped.contains(id)).toList();
    return new Rollup.Mismatch(
        absent.isEmpty()
            ? "its groups do not settle what the query asks of " + names(fieldIds)
            : "it is not grouped by " + names(absent));
  }

  String names(Expr expr) {
    return names(expr.columns().map(Expr.Column::slot).toList());
  }

  private String names(Collection<Integer> fieldIds) {
    return fieldIds.isEmpty()
        ? "a constant"
        : fieldIds.stream().distinct().map(columns::name).collect(Collectors.joining(", "));
  }
}
