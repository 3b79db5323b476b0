package io.carbyne.spark.catalyst.sql;

import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.data.SparkTypes;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.ResolvedFieldName;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFieldName;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTable;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.AlterColumns;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Shows Spark the declared type of a nested char or varchar. Spark treats such a field as a string,
 * so it would refuse to lengthen it, and would drop a change to string as redundant.
 */
public final class ShowNestedLengths extends Rule<LogicalPlan> {
  private final SparkSession spark;

  public ShowNestedLengths(SparkSession spark) {
    this.spark = spark;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (plan instanceof AlterColumns alter
        && alter.table() instanceof UnresolvedTable name
        && plan.expressions().exists(root -> root.exists(ShowNestedLengths::isNestedName))) {
      return TableName.find(spark, Scala.list(name.multipartIdentifier()))
          .map(table -> SparkTypes.of(table.definition().schema()))
          .map(schema -> plan.transformExpressions(Scala.rewrite(part -> declared(part, schema))))
          .orElse(plan);
    }
    return plan;
  }

  private static boolean isNestedName(Expression part) {
    return part instanceof UnresolvedFieldName name && name.name().size() > 1;
  }

  private Expression declared(Expression part, StructType schema) {
    if (part instanceof UnresolvedFieldName name && isNestedName(name)) {
      return Scala.optional(
              schema.findNestedField(name.name(), true, conf().resolver(), name.origin()))
          .<Expression>map(found -> new ResolvedFieldName(found._1(), withNote(found._2())))
          .orElse(part);
    }
    return part;
  }

  /**
   * Returns the field as Spark represents a column: a string, with its declared type in the
   * metadata.
   */
  private static StructField withNote(StructField field) {
    return CharVarcharUtils.replaceCharVarcharWithStringInSchema(new StructType().add(field))
        .apply(0);
  }
}
