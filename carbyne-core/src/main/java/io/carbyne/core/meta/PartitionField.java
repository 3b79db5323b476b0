package io.carbyne.core.meta;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import java.io.Serializable;
import java.util.Locale;

/** One level of a table's partitioning. */
public record PartitionField(Field column, Transform transform) implements Serializable {
  public PartitionField {
    if (!transform.accepts(column.type())) {
      throw CarbyneException.invalid(
          "Column %s, of type %s, cannot be partitioned by %s. Choose %s.",
          column.name(),
          column.type(),
          transform == Transform.IDENTITY ? "value" : transform.name().toLowerCase(Locale.ROOT),
          transform == Transform.IDENTITY ? "an atomic column" : "a timestamp column");
    }
  }

  public boolean isIdentity() {
    return transform == Transform.IDENTITY;
  }

  /** The column's name, with the unit of time after it: {@code ts_day}. */
  public String name() {
    String units = transform.name().toLowerCase(Locale.ROOT);
    return column.name() + (isIdentity() ? "" : "_" + units.substring(0, units.length() - 1));
  }

  /** The type of the partition's values. */
  public Type type() {
    return isIdentity() ? column.type() : Type.BIGINT;
  }

  /** The partition's value for each of the column's. */
  public Vector apply(Vector values) {
    if (isIdentity()) {
      return values;
    }
    LongVector units = new LongVector(Type.BIGINT);
    for (int row = 0; row < values.size(); row++) {
      if (values.isNull(row)) {
        units.appendNull();
      } else {
        units.append(transform.unitOf(((LongVector) values).get(row), column.type().kind()));
      }
    }
    return units;
  }
}
