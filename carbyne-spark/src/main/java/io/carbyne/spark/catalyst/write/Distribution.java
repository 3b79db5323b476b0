package io.carbyne.spark.catalyst.write;

import io.carbyne.core.meta.Bucketing;
import io.carbyne.core.meta.PartitionField;
import io.carbyne.core.meta.SortScope;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.Transform;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.spark.catalyst.scan.BucketFunction;
import io.carbyne.spark.catalyst.shim.Scala;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.ApplyFunctionExpression;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.TruncTimestamp;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RebalancePartitions;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionByExpression;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import scala.Option;

/** Shares a write's rows among tasks. Each task sorts its own, so Spark need not. */
public final class Distribution {
  /** About how many bytes of a shuffle become one stored byte. */
  private static final int COMPRESSION = 2;

  private Distribution() {}

  /**
   * Adds a shuffle, if one is needed.
   *
   * @param given the columns of the rows. The table's others have one value each.
   * @param tasksOfSort how many suit a global sort, if that is known
   */
  public static LogicalPlan apply(
      TableDefinition table, Schema given, LogicalPlan rows, OptionalInt tasksOfSort) {
    return apply(table, given, Scala.list(rows.output()), rows, tasksOfSort);
  }

  /** The same for rows that have more than the table's columns, given those that are. */
  public static LogicalPlan apply(
      TableDefinition table,
      Schema given,
      List<Attribute> attributes,
      LogicalPlan rows,
      OptionalInt tasksOfSort) {
    Map<Integer, Expression> columns = new HashMap<>();
    Iterator<Attribute> output = attributes.iterator();
    given.fields().forEach(field -> columns.put(field.id(), output.next()));
    Map<Integer, Expression> all = Map.copyOf(columns);
    columns.values().removeIf(column -> isConstant(column, rows));
    List<Expression> keys = new ArrayList<>();
    for (PartitionField level : table.partitioning()) {
      Expression value = columns.get(level.column().id());
      if (value != null) {
        keys.add(level.isIdentity() ? value : truncated(value, level.transform()));
      }
    }
    Option<Object> taskBytes = Option.apply(COMPRESSION * table.properties().fileBytes());
    Bucketing buckets = table.bucketing();
    if (buckets != null && buckets.columnIds().stream().anyMatch(columns::containsKey)) {
      keys.addAll(bucket(buckets, all));
    }
    boolean global = table.sortScope() == SortScope.GLOBAL_SORT;
    if (global && !table.clusterColumns().isEmpty() && keys.isEmpty()) {
      return ShuffleByCell.of(table, columns, COMPRESSION * table.properties().fileBytes(), rows);
    }
    // Each partition and bucket is clustered by itself, so its rows need only come together.
    global &= table.clusterColumns().isEmpty();
    for (Field column : global ? table.sortColumns() : List.<Field>of()) {
      Optional.ofNullable(columns.get(column.id()))
          .map(Distribution::asStored)
          .ifPresent(keys::add);
    }
    if (keys.isEmpty()) {
      return rows;
    } else if (!global) {
      // Otherwise every task would write a small file for every partition.
      return new RebalancePartitions(Scala.seq(keys), rows, Option.empty(), taskBytes);
    }
    int chosen = table.properties().globalSortPartitions();
    int tasks = chosen > 0 ? chosen : tasksOfSort.orElse(0);
    return new RepartitionByExpression(
        Scala.seq(keys.stream().map(Distribution::ascending).toList()),
        rows,
        tasks > 0 ? Option.apply(tasks) : Option.empty(),
        tasks > 0 ? Option.empty() : taskBytes);
  }

  /**
   * Keys that bring the rows of a bucket together. There are none if the load's PARTITION clause
   * has one of its columns.
   */
  private static List<Expression> bucket(Bucketing buckets, Map<Integer, Expression> columns) {
    List<Expression> inputs =
        buckets.columnIds().stream().filter(columns::containsKey).map(columns::get).toList();
    return inputs.size() < buckets.columns().size()
        ? List.of()
        : List.of(new ApplyFunctionExpression(new BucketFunction(buckets), Scala.seq(inputs)));
  }

  private static boolean isConstant(Expression column, LogicalPlan rows) {
    return rows instanceof Project project
        && Scala.list(project.projectList()).stream()
            .anyMatch(
                named ->
                    named instanceof Alias alias
                        && alias.toAttribute().semanticEquals(column)
                        && alias.child().foldable());
  }

  private static Expression truncated(Expression time, Transform transform) {
    Option<String> utc = Option.apply("UTC");
    String unit = transform.name().substring(0, transform.name().length() - 1);
    return new TruncTimestamp(
        Literal$.MODULE$.apply(unit),
        new Cast(time, DataTypes.TimestampType, utc, EvalMode.ANSI()),
        utc);
  }

  /** Files are sorted by bytes, whatever the collation. */
  private static Expression asStored(Expression column) {
    return column.dataType() instanceof StringType text && !text.isUTF8BinaryCollation()
        ? new Cast(column, DataTypes.BinaryType, Option.empty(), EvalMode.ANSI())
        : column;
  }

  private static Expression ascending(Expression key) {
    return new SortOrder(key, Ascending$.MODULE$, NullsFirst$.MODULE$, Scala.seq(List.of()));
  }
}
