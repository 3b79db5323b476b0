package io.carbyne.spark.aggregate;

import io.carbyne.core.aggregate.PartialResults;
import io.carbyne.core.expr.Expr;
import io.carbyne.format.type.Type;
import io.carbyne.spark.data.Scala;
import io.carbyne.spark.data.SparkBatch;
import io.carbyne.spark.read.PartialScan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;

/** Runs a chain of simple operators over partial results, in this thread. */
final class DriverRows {
  /** What the object around a row's bytes takes. */
  private static final int ROW_OVERHEAD_BYTES = 64;

  private static final class TooLarge extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final PartialResults.Merged partials;
  private final Evaluation evaluation;

  private final long maxBytes;

  /** No list of rows that it keeps may take more than the bytes given. */
  DriverRows(PartialResults.Merged partials, long maxBytes) {
    this.maxBytes = maxBytes;
    this.partials = partials;
    this.evaluation = Evaluation.forRows(partials.rowCount());
  }

  static boolean canRun(LogicalPlan node) {
    boolean known =
        node instanceof Project
            || node instanceof Filter
            || node instanceof GlobalLimit
            || node instanceof LocalLimit
            || node instanceof Offset
            || (node instanceof Sort sort && sort.global())
            || (node instanceof Aggregate aggregate && DriverGroups.canRun(aggregate));
    return known
        && Scala.list(node.expressions()).stream()
            .allMatch(
                expression ->
                    expression.deterministic()
                        && !expression.exists(part -> part instanceof PlanExpression<?>));
  }

  static int count(Expression limit) {
    return (Integer) limit.eval(null);
  }

  /** The plan's rows, in Spark's binary form. Empty if they take too much memory. */
  Optional<List<InternalRow>> of(LogicalPlan plan) {
    KeptRows kept = new KeptRows(plan);
    try {
      run(plan, Long.MAX_VALUE, kept::add);
    } catch (TooLarge e) {
      return Optional.empty();
    }
    return Optional.of(kept.rows);
  }

  /** Copies of some of a plan's rows. */
  private final class KeptRows {
    private final List<InternalRow> rows = new ArrayList<>();
    private final UnsafeProjection binary;
    private long bytes;

    KeptRows(LogicalPlan plan) {
      binary = evaluation.projection(Scala.list(plan.output()), plan.output());
    }

    void add(InternalRow row) {
      UnsafeRow copy = binary.apply(row).copy();
      bytes += sizeOf(copy);
      if (bytes > maxBytes) {
        throw new TooLarge();
      }
      rows.add(copy);
    }

    void keepFirst(long count, Comparator<InternalRow> order) {
      rows.sort(order);
      while (rows.size() > count) {
        bytes -= sizeOf((UnsafeRow) rows.remove(rows.size() - 1));
      }
    }

    private static long sizeOf(UnsafeRow row) {
      return (long) ROW_OVERHEAD_BYTES + row.getSizeInBytes();
    }
  }

  /** Hands on the first rows of a plan, each of which holds only until the next. */
  private void run(LogicalPlan plan, long wanted, Consumer<InternalRow> out) {
    if (plan instanceof DataSourceV2ScanRelation relation) {
      SparkBatch view = new SparkBatch(relation.schema());
      Consumer<InternalRow> first = window(0, wanted, out);
      partials.batches().forEach(batch -> view.view(batch).rowIterator().forEachRemaining(first));
      return;
    }
    LogicalPlan child = plan.children().head();
    if (plan instanceof Project project) {
      UnsafeProjection projection =
          evaluation.projection(
              Scala.list(project.projectList()).stream().map(Expression.class::cast).toList(),
              child.output());
      run(child, wanted, row -> out.accept(projection.apply(row)));
    } else if (plan instanceof Filter filter) {
      UnsafeProjection test = evaluation.projection(List.of(filter.condition()), child.output());
      Consumer<InternalRow> first = window(0, wanted, out);
      run(
          child,
          Long.MAX_VALUE,
          row -> {
            UnsafeRow verdict = test.apply(row);
            if (!verdict.isNullAt(0) && verdict.getBoolean(0)) {
              first.accept(row);
            }
          });
    } else if (plan instanceof Offset offset) {
      int skipped = count(offset.offsetExpr());
      run(child, Math.min(wanted, Integer.MAX_VALUE) + skipped, window(skipped, wanted, out));
    } else if (plan instanceof Sort sort) {
      sorted(sort, wanted).forEach(out);
    } else if (plan instanceof Aggregate aggregate) {
      DriverGroups groups =
          new DriverGroups(
              aggregate,
              evaluation,
              partials.distinct() && groupsAsScanDoes(aggregate),
              window(0, wanted, out));
      run(child, Long.MAX_VALUE, groups::add);
      groups.finish();
    } else {
      run(child, Math.min(wanted, count(plan.expressions().head())), out);
    }
  }

  private static Consumer<InternalRow> window(
      long skipped, long wanted, Consumer<InternalRow> out) {
    long[] place = {-skipped};
    return row -> {
      if (place[0] >= 0 && place[0] < wanted) {
        out.accept(row);
      }
      place[0]++;
    };
  }

  /** Keeps up to twice the rows that are wanted, and passes over those behind the last of them. */
  private List<InternalRow> sorted(Sort sort, long wanted) {
    Comparator<InternalRow> order = evaluation.ordering(sort.order(), sort.child().output());
    KeptRows kept = new KeptRows(sort);
    boolean[] cut = {false};
    run(
        sort.child(),
        wanted == 0 ? 0 : Long.MAX_VALUE,
        row -> {
          if (!cut[0] || order.compare(row, kept.rows.get((int) wanted - 1)) < 0) {
            kept.add(row);
            if (kept.rows.size() / 2 > wanted) {
              kept.keepFirst(wanted, order);
              cut[0] = true;
            }
          }
        });
    kept.keepFirst(wanted, order);
    return kept.rows;
  }

  /** Whether each of the scan's groups is one of the aggregate's. */
  static boolean groupsAsScanDoes(Aggregate aggregate) {
    List<Expression> keys = Scala.list(aggregate.groupingExpressions());
    LogicalPlan below = aggregate.child();
    for (; below instanceof Project || below instanceof Filter; below = below.children().head()) {
      for (Expression column : Scala.list(below.expressions())) {
        if (column instanceof Alias alias) {
          keys.replaceAll(key -> key.semanticEquals(alias.toAttribute()) ? alias.child() : key);
        }
      }
    }
    if (keys.isEmpty() || !(below instanceof DataSourceV2ScanRelation relation)) {
      return false;
    }
    List<Expr> terms = ((PartialScan) relation.scan()).scan().aggregation().keys();
    // The scan tells -0.0 from 0.0.
    return terms.stream()
            .map(Expr::type)
            .noneMatch(type -> type.equals(Type.FLOAT) || type.equals(Type.DOUBLE))
        && Scala.list(relation.output()).subList(0, terms.size()).stream()
            .allMatch(column -> keys.stream().anyMatch(column::semanticEquals));
  }
}
