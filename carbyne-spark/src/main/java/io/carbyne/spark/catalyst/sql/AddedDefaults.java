package io.carbyne.spark.catalyst.sql;

import io.carbyne.format.type.Field;
import io.carbyne.spark.carbondata.DefaultValueProperties;
import io.carbyne.spark.catalyst.shim.Conversions;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.data.NewFields;
import io.carbyne.spark.data.SparkTypes;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.AddColumns;
import org.apache.spark.sql.catalyst.plans.logical.DefaultValueExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.QualifiedColType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import scala.Option;

/** Gives the columns of an ADD COLUMNS the DEFAULT clauses that its properties ask for. */
final class AddedDefaults {
  private AddedDefaults() {}

  static LogicalPlan apply(
      AddColumns plan, List<Map.Entry<String, String>> properties, ParserInterface spark)
      throws ParseException {
    List<QualifiedColType> columns = Scala.list(plan.columnsToAdd());
    List<String> names = columns.stream().map(QualifiedColType::colName).toList();
    for (Map.Entry<Integer, String> given :
        DefaultValueProperties.byPosition(names, properties).entrySet()) {
      columns.set(
          given.getKey(), withDefault(columns.get(given.getKey()), given.getValue(), spark));
    }
    return plan.copy(plan.table(), Scala.seq(columns));
  }

  private static QualifiedColType withDefault(
      QualifiedColType column, String text, ParserInterface spark) throws ParseException {
    Field field =
        new NewFields(1)
            .field(new StructField(column.colName(), column.dataType(), true, Metadata.empty()));
    Object value =
        Conversions.ansiCast(Literal$.MODULE$.apply(text), SparkTypes.inQueries(field)).eval(null);
    String sql = new Literal(value, SparkTypes.inQueries(field)).sql();
    return column.copy(
        column.path(),
        column.colName(),
        column.dataType(),
        column.nullable(),
        column.comment(),
        column.position(),
        Option.apply(new DefaultValueExpression(spark.parseExpression(sql), sql, Option.empty())));
  }
}
