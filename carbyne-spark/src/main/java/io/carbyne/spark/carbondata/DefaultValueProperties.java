package io.carbyne.spark.carbondata;

import io.carbyne.core.meta.Names;
import io.carbyne.format.type.Field;
import io.carbyne.spark.data.NewFields;
import io.carbyne.spark.data.Scala;
import io.carbyne.spark.data.SparkTypes;
import io.carbyne.spark.data.SparkValues;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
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

/**
 * Turns the {@code DEFAULT.VALUE.<column>} properties after ADD COLUMNS into Spark's DEFAULT
 * clauses.
 */
public final class DefaultValueProperties {
  private static final String PREFIX = "DEFAULT.VALUE.";

  private DefaultValueProperties() {}

  public static LogicalPlan apply(
      AddColumns plan, List<Map.Entry<String, String>> properties, ParserInterface spark)
      throws ParseException {
    List<QualifiedColType> columns = Scala.list(plan.columnsToAdd());
    List<String> keys = columns.stream().map(column -> PREFIX + column.colName()).toList();
    IgnoredProperties.warn(properties.stream().map(Map.Entry::getKey).toList());
    for (Map.Entry<String, String> property : properties) {
      String key = property.getKey();
      if (!IgnoredProperties.includes(key)) {
        int at =
            IntStream.range(0, keys.size())
                .filter(i -> keys.get(i).equalsIgnoreCase(key))
                .findFirst()
                .orElseThrow(() -> Names.unknown("property of the new columns", key, keys));
        columns.set(at, withDefault(columns.get(at), property.getValue(), spark));
      }
    }
    return plan.copy(plan.table(), Scala.seq(columns));
  }

  private static QualifiedColType withDefault(
      QualifiedColType column, String text, ParserInterface spark) throws ParseException {
    Field field =
        new NewFields(1)
            .field(new StructField(column.colName(), column.dataType(), true, Metadata.empty()));
    Object value = SparkValues.ansiCast(Literal$.MODULE$.apply(text), field).eval(null);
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
