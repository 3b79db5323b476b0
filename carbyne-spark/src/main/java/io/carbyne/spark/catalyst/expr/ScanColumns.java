package io.carbyne.spark.catalyst.expr;

import io.carbyne.core.expr.Expr;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.format.type.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;

/** Finds the column of a scan that an attribute, or a field inside its structs, names. */
public final class ScanColumns implements Function<Expression, Optional<Expr.Column>> {
  private final ScanNode scan;
  private final Map<ExprId, Field> fields = new HashMap<>();

  /** The attributes are those of a relation on the scan's table. */
  public ScanColumns(ScanNode scan, List<? extends Attribute> attributes) {
    this.scan = scan;
    Map<String, Field> byName = new HashMap<>();
    scan.schema().fields().forEach(field -> byName.put(field.name(), field));
    attributes.stream()
        .filter(column -> byName.containsKey(column.name()))
        .forEach(column -> fields.put(column.exprId(), byName.get(column.name())));
  }

  @Override
  public Optional<Expr.Column> apply(Expression expression) {
    return field(expression).map(scan::column);
  }

  private Optional<Field> field(Expression expression) {
    if (expression instanceof GetStructField get) {
      // By name, since Spark may have pruned the struct's other fields.
      String name = get.childSchema().fields()[get.ordinal()].name();
      return field(get.child())
          .flatMap(
              struct ->
                  struct.type().children().stream()
                      .filter(child -> child.name().equalsIgnoreCase(name))
                      .findFirst());
    }
    return expression instanceof Attribute column
        ? Optional.ofNullable(fields.get(column.exprId()))
        : Optional.empty();
  }
}
