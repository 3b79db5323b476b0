package io.carbyne.spark.catalyst.aggregate;

import io.carbyne.spark.catalyst.expr.AggregateCalls;
import io.carbyne.spark.catalyst.expr.StructMembers;
import io.carbyne.spark.catalyst.scan.SkipPadding;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.table.SparkTable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.Option;

/**
 * The query of a pre-aggregate, simplified as Spark will simplify the queries that are to match it.
 */
final class DefiningQuery {
  private DefiningQuery() {}

  /**
   * Reads a definition.
   *
   * @param bitmaps whether distinct integers are to be counted by a bitmap
   * @throws NotPushable if it is not an aggregate of one table
   */
  static TableAggregate of(SparkSession spark, String sql, boolean bitmaps) {
    LogicalPlan analyzed;
    try {
      analyzed =
          spark
              .sessionState()
              .executePlan(
                  spark.sessionState().sqlParser().parseQuery(sql), CommandExecutionMode.SKIP())
              .analyzed();
    } catch (ParseException e) {
      throw new NotPushable("its query cannot be parsed: " + e.getMessage());
    }
    List<LogicalPlan> leaves = Scala.list(analyzed.collectLeaves());
    if (leaves.size() != 1
        || analyzed.containsPattern(TreePattern.PLAN_EXPRESSION())
        || !(leaves.get(0) instanceof DataSourceV2Relation relation)
        || SparkTable.of(relation.table()).isEmpty()) {
      throw new NotPushable("its query must read one Carbyne table, with no join or subquery");
    }
    // Once the table is hidden, the optimizer cannot tell that its chars are stored padded.
    LogicalPlan unpadded = new SkipPadding().apply(analyzed);
    LogicalPlan plan =
        spark
            .sessionState()
            .optimizer()
            .execute(unpadded.transformUp(Scala.rewrite(node -> prepare(node, bitmaps))));
    while (plan instanceof Project || plan instanceof Sort) {
      plan = plan.children().head();
    }
    if (!(plan instanceof Aggregate)) {
      throw new NotPushable(
          "its query must be a SELECT of aggregates or groups, with no HAVING, LIMIT or window. Queries that have those can still use it");
    }
    Aggregate aggregate =
        (Aggregate)
            plan.transformUp(Scala.rewrite(node -> node instanceof LogicalRDD ? relation : node));
    return TableAggregate.of(aggregate)
        .orElseThrow(
            () ->
                new NotPushable(
                    "its query must aggregate the table's rows once, with no grouping sets or random values"));
  }

  /** Hides the table from push-down, and from rules that depend on which columns are NOT NULL. */
  private static LogicalPlan prepare(LogicalPlan node, boolean bitmaps) {
    if (node instanceof DataSourceV2Relation) {
      List<Attribute> columns =
          Scala.list(node.output()).stream().map(column -> column.withNullability(true)).toList();
      org.apache.spark.sql.classic.SparkSession spark =
          org.apache.spark.sql.classic.SparkSession.active();
      RDD<InternalRow> none =
          JavaSparkContext.fromSparkContext(spark.sparkContext()).<InternalRow>emptyRDD().rdd();
      return new LogicalRDD(
          Scala.seq(columns),
          none,
          new UnknownPartitioning(0),
          Scala.seq(List.of()),
          false,
          Option.empty(),
          spark,
          Option.empty(),
          Option.empty());
    }
    LogicalPlan nullable =
        node.transformExpressions(
            Scala.rewrite(
                part ->
                    part instanceof AttributeReference column
                        ? column.withNullability(true)
                        : part));
    return nullable instanceof Aggregate aggregate
        ? groupedByDistinctValues(aggregate, bitmaps)
        : nullable;
  }

  /** What is counted or summed once for each value needs those values in a bitmap, or as keys. */
  private static LogicalPlan groupedByDistinctValues(Aggregate aggregate, boolean bitmaps) {
    List<Expression> keys = Scala.list(aggregate.groupingExpressions());
    AggregateCalls.of(aggregate).stream()
        .filter(call -> call.isDistinct() && !(bitmaps && DistinctIds.isCount(call)))
        .forEach(call -> keys.addAll(fieldsOf(call).toList()));
    Aggregate rest =
        (Aggregate)
            aggregate.transformExpressions(
                Scala.rewrite(
                    part -> {
                      if (part instanceof AggregateExpression call && call.isDistinct()) {
                        return fieldsOf(call)
                                .allMatch(field -> keys.stream().anyMatch(field::semanticEquals))
                            ? Literal.create(null, call.dataType())
                            : DistinctIds.count(call);
                      }
                      return part;
                    }));
    return new Aggregate(Scala.seq(keys), rest.aggregateExpressions(), rest.child(), rest.hint());
  }

  /** The columns and the members of structs that it reads. */
  private static Stream<Expression> fieldsOf(Expression expression) {
    return StructMembers.columnOf(expression).isPresent()
        ? Stream.of(expression)
        : Scala.list(expression.children()).stream().flatMap(DefiningQuery::fieldsOf);
  }
}
