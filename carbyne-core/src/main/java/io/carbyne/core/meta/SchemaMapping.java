package io.carbyne.core.meta;

import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Statistics;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.NestedVector;
import io.carbyne.format.vector.Vector;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** How rows written under one schema read under a later one. */
public final class SchemaMapping implements Serializable {
  private static final long serialVersionUID = 1;

  // Only the differences are kept, since a mapping travels with every split.
  private final Set<Integer> added = new HashSet<>();
  private final Map<Integer, Widening> widenings = new HashMap<>();
  private final Map<Integer, Value> defaults;

  public SchemaMapping(Schema stored, Schema current, Map<Integer, Value> initialDefaults) {
    Map<Integer, Field> old = stored.byId();
    for (Field field : current.allFields()) {
      Field before = old.get(field.id());
      if (before == null) {
        added.add(field.id());
      } else if (!field.type().isNested() && !before.type().equals(field.type())) {
        widenings.put(field.id(), new Widening(before.type(), field.type()));
      }
    }
    defaults = new HashMap<>(initialDefaults);
    defaults.keySet().retainAll(added);
  }

  /** Whether rows written under one schema are valid under another. */
  public static boolean fits(Schema stored, TableDefinition current) {
    Map<Integer, Field> old = stored.byId();
    return fits(current.schema().fields(), old, current.initialDefaults().keySet());
  }

  private static boolean fits(List<Field> fields, Map<Integer, Field> old, Set<Integer> defaulted) {
    return fields.stream()
        .allMatch(
            field -> {
              Field before = old.get(field.id());
              if (before == null) {
                return field.nullable() || defaulted.contains(field.id());
              }
              return (field.nullable() || !before.nullable())
                  && (field.type().isNested()
                      ? fits(field.type().children(), old, defaulted)
                      : Widening.allows(before.type(), field.type()));
            });
  }

  /** The smallest arguments for the constructor that give an equal mapping. */
  public record Differences(Schema stored, Schema current, Map<Integer, Value> defaults) {}

  public Differences differences() {
    List<Field> stored = new ArrayList<>();
    List<Field> current = new ArrayList<>();
    widenings.forEach(
        (id, widening) -> {
          stored.add(Field.of(id, "", widening.from()));
          current.add(Field.of(id, "", widening.to()));
        });
    // Only the id of an added field matters, since a projection gives its type.
    added.forEach(id -> current.add(Field.of(id, "", Type.BOOLEAN)));
    return new Differences(new Schema(stored), new Schema(current), Map.copyOf(defaults));
  }

  /** Whether the field was there when the rows were written. */
  public boolean isStored(int fieldId) {
    return !added.contains(fieldId);
  }

  /** A filter that keeps the same stored rows, and names only stored fields. */
  public Filter toStored(Filter filter) {
    return added.isEmpty() && widenings.isEmpty()
        ? filter
        : filter.accept(new StoredFilter(added, widenings, defaults));
  }

  /** The projection, in the types that the files hold. */
  public Schema toStored(Schema projection) {
    return new Schema(projection.fields().stream().map(this::toStored).toList());
  }

  private Field toStored(Field field) {
    Widening widening = widenings.get(field.id());
    return widening != null && !widening.keepsVectors()
        ? field.withType(widening.from())
        : field.withChildren(field.type().children().stream().map(this::toStored).toList());
  }

  /** Converts a batch that was read with the stored form of this projection. */
  public Batch toCurrent(Schema projection, Batch batch) {
    if (defaults.isEmpty() && widenings.isEmpty()) {
      return batch;
    }
    List<Vector> columns = new ArrayList<>();
    for (int i = 0; i < projection.fields().size(); i++) {
      columns.add(toCurrent(projection.fields().get(i), batch.column(i)));
    }
    return new Batch(columns, batch.rowCount());
  }

  private Vector toCurrent(Field field, Vector stored) {
    Value initial = defaults.get(field.id());
    if (initial != null) {
      Vector constant = Vector.of(field.type());
      for (int row = 0; row < stored.size(); row++) {
        constant.appendValue(initial);
      }
      return constant;
    }
    if (stored instanceof NestedVector nested) {
      List<Field> children = field.type().children();
      for (int i = 0; i < children.size(); i++) {
        nested.setChild(i, toCurrent(children.get(i), nested.child(i)));
      }
    }
    Widening widening = widenings.get(field.id());
    return widening == null ? stored : widening.apply(stored);
  }

  public Value toCurrent(int fieldId, Value value) {
    Widening widening = widenings.get(fieldId);
    return widening == null ? value : widening.apply(value);
  }

  /** A field's statistics over some rows. The stored ones are asked for only if it is stored. */
  public Statistics toCurrent(int fieldId, long rowCount, Supplier<Statistics> stored) {
    if (!isStored(fieldId)) {
      Value value = defaults.get(fieldId);
      return value == null ? Statistics.allNull(rowCount) : Statistics.constant(rowCount, value);
    }
    Statistics old = stored.get();
    Value min = old.min();
    Value max = old.max();
    return new Statistics(
        old.valueCount(),
        old.nullCount(),
        old.plainBytes(),
        min == null ? null : toCurrent(fieldId, min),
        old.minExact(),
        max == null ? null : toCurrent(fieldId, max),
        old.maxExact());
  }
}
