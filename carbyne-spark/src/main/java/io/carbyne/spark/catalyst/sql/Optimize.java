package io.carbyne.spark.catalyst.sql;

import io.carbyne.core.connect.TableMaintenance;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.meta.CompactionResult;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.catalyst.expr.ExprTranslator;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.command.Statement;
import io.carbyne.spark.data.SparkTasks;
import io.carbyne.spark.table.SparkTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** OPTIMIZE, which returns the segments that it made. */
record Optimize(List<String> table, Optional<String> condition) implements Statement {
  static final String USAGE =
      "OPTIMIZE t [WHERE partition condition]. The order of rows comes from the table's CLUSTER BY or SORT_COLUMNS";

  @Override
  public StructType columns() {
    return new StructType()
        .add("segment_id", DataTypes.StringType)
        .add("files_removed", DataTypes.IntegerType)
        .add("files_added", DataTypes.IntegerType)
        .add("rows", DataTypes.LongType)
        .add("bytes", DataTypes.LongType);
  }

  @Override
  public List<Row> run(SparkSession spark) {
    SparkTable target = TableName.require(spark, table);
    TableMaintenance maintenance = target.forChange().recordedAs("OPTIMIZE").maintenance();
    Optional<Expr> partitions = condition.map(text -> translate(spark, target, text));
    List<CompactionResult> made =
        SparkTasks.unwrapping(
            () -> partitions.map(maintenance::optimize).orElseGet(maintenance::optimize));
    TableName.refresh(spark, table);
    return made.stream()
        .map(
            result ->
                RowFactory.create(
                    result.segment().id(),
                    result.filesRemoved(),
                    result.segment().live().files(),
                    result.segment().rowCount(),
                    result.segment().live().bytes()))
        .toList();
  }

  /**
   * Spark folds the condition's constants over rows that it knows nothing of, so the condition
   * stays in the plan.
   */
  private static Expr translate(SparkSession spark, SparkTable target, String condition) {
    StructType columns =
        DataSourceV2Relation.create(target, Option.empty(), Option.empty()).schema();
    LogicalPlan plan =
        spark
            .createDataFrame(
                JavaSparkContext.fromSparkContext(spark.sparkContext()).<Row>emptyRDD(), columns)
            .where(condition)
            .queryExecution()
            .optimizedPlan();

    if (plan.children().isEmpty()) {
      // A condition that is always true leaves the rows, and one that never is leaves an empty
      // relation.
      return new Expr.Constant(Value.of(plan instanceof LocalRelation ? 0 : 1), Type.BOOLEAN);
    }
    Map<ExprId, Expr.Column> slots = new HashMap<>();
    for (Attribute column : Scala.list(plan.output())) {
      slots.put(column.exprId(), Expr.Column.of(target.definition().column(column.name())));
    }
    Optional<Expr> translated =
        plan instanceof Filter filter && filter.child().children().isEmpty()
            ? ExprTranslator.byAttribute(slots).of(filter.condition())
            : Optional.empty();
    return translated.orElseThrow(TableMaintenance::unusableCondition);
  }
}
