package io.carbyne.core.meta;

import static java.nio.charset.StandardCharsets.UTF_8;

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
    return added.isEmpty() && widenings.isEmpty() ? filter : filter.mapTests(this::testOfStored);
  }

  private Filter testOfStored(Filter test) {
    if (test instanceof Filter.Contains contains) {
      return isStored(contains.listId())
          ? new Filter.Contains(
              contains.listId(), (Filter.In) toStored(contains.members()), contains.negated())
          : Filter.Constant.FALSE;
    } else if (test instanceof Filter.AtKey entry) {
      return entryOfStored(entry);
    }
    if (!(test instanceof Filter.Text text)) {
      return test instanceof Filter.Leaf leaf ? toStored(leaf) : test;
    }
    Filter.Text stored = text;
    for (int position = text.textColumns().size() - 1; position >= 0; position--) {
      int id = text.textColumns().get(position);
      if (!isStored(id)) {
        stored =
            stored.withConstant(
                position,
                defaults.get(id) instanceof Value.Bytes bytes
                    ? new String(bytes.value(), UTF_8)
                    : null);
      }
    }
    return stored;
  }

  private Filter entryOfStored(Filter.AtKey entry) {
    if (toStored(entry.keyTest()) instanceof Filter.In keys && !keys.values().isEmpty()) {
      return toStored(entry.test())
          .mapLeaves(
              test -> new Filter.AtKey(entry.mapId(), entry.keyId(), keys.values().get(0), test));
    }
    return entry.holdsIfAbsent() ? Filter.Constant.TRUE : Filter.Constant.FALSE;
  }

  private Filter toStored(Filter.Leaf leaf) {
    if (!isStored(leaf.columnId())) {
      Value value = defaults.get(leaf.columnId());
      boolean holds =
          leaf instanceof Filter.IsNull isNull
              ? (value == null) != isNull.negated()
              : value != null && ((Filter.ValueTest) leaf).test(value);
      return holds ? Filter.Constant.TRUE : Filter.Constant.FALSE;
    }
    Widening widening = widenings.get(leaf.columnId());
    return widening != null && leaf instanceof Filter.ValueTest test ? widening.narrow(test) : leaf;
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
