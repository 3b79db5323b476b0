package io.carbyne.trino;

import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.ExprCodec;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Type;
import java.util.Base64;

/**
 * An expression over stored columns, or a key or a result of an aggregate.
 *
 * @param encoded the expression's protobuf form in Base64
 */
public record ComputedColumn(Field field, String encoded) implements TrinoColumn {
  /**
   * The type is passed separately because an expression's own type lacks the length of a varchar.
   */
  static ComputedColumn of(String name, Type type, Expr value) {
    return new ComputedColumn(
        Field.of(0, name, type), Base64.getEncoder().encodeToString(ExprCodec.toBytes(value)));
  }

  @Override
  public Expr expr() {
    return ExprCodec.fromBytes(Base64.getDecoder().decode(encoded));
  }

  @Override
  public String toString() {
    return field.name();
  }
}
