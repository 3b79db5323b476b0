package io.carbyne.format.vector;

import io.carbyne.format.type.OrderKeys;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Detects a repeated key while the entries of one map are appended. */
public final class MapKeys {
  private final Set<@Nullable Object> seen = new HashSet<>();

  /** Records an entry's key. Returns false if the map already has that key. */
  public boolean add(Vector keys, int entry) {
    return seen.add(identity(keys, entry));
  }

  /** An object that is equal for equal values, however they were written in the input. */
  private static @Nullable Object identity(Vector vector, int row) {
    if (vector.isNull(row)) {
      return null;
    } else if (vector instanceof LongVector longs) {
      return OrderKeys.of(longs.get(row), vector.type().layout());
    } else if (vector instanceof NestedVector nested) {
      int from = vector instanceof ListVector list ? list.start(row) : row;
      int to = vector instanceof ListVector list ? list.end(row) : row + 1;
      List<@Nullable Object> parts = new ArrayList<>();
      for (int entry = from; entry < to; entry++) {
        for (int child = 0; child < vector.type().children().size(); child++) {
          parts.add(identity(nested.child(child), entry));
        }
      }
      return parts;
    }
    return vector.value(row);
  }
}
