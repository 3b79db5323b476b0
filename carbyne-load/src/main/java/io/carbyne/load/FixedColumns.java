package io.carbyne.load;

import io.carbyne.core.meta.TableDefinition;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Value;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.Vector;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The columns to which a load's PARTITION clause gives a constant value. The files need not hold
 * them.
 */
public final class FixedColumns implements Serializable {
  private static final long serialVersionUID = 1;

  private final Schema table;
  private final Map<Integer, @Nullable Value> byColumnId = new HashMap<>();

  /** The values are keyed by partition level. An empty {@code Optional} stands for null. */
  public FixedColumns(TableDefinition definition, Map<Integer, Optional<Value>> values) {
    table = definition.schema();
    values.forEach(
        (level, value) ->
            byColumnId.put(definition.partitioning().get(level).column().id(), value.orElse(null)));
    if (byColumnId.size() == table.fields().size()) {
      throw CarbyneException.invalid(
          "PARTITION gives every column its value, so none is left to load. Use INSERT.");
    }
  }

  /** The columns that the files must hold. */
  public Schema fromFiles() {
    return new Schema(
        table.fields().stream().filter(field -> !byColumnId.containsKey(field.id())).toList());
  }

  /** Adds the fixed columns to rows of {@link #fromFiles}. */
  public Batch complete(Batch rows) {
    Iterator<Vector> read = rows.columns().iterator();
    List<Vector> columns = new ArrayList<>();
    for (Field field : table.fields()) {
      columns.add(
          byColumnId.containsKey(field.id()) ? repeat(field, rows.rowCount()) : read.next());
    }
    return new Batch(columns, rows.rowCount());
  }

  private Vector repeat(Field field, int rows) {
    Value value = byColumnId.get(field.id());
    Vector vector = Vector.of(field.type());
    while (vector.size() < rows) {
      vector.appendValue(value);
    }
    return vector;
  }
}
