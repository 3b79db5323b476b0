package io.carbyne.core.expr;

import io.carbyne.format.filter.Wildcards;
import io.carbyne.format.type.Layout;
import io.carbyne.format.type.OrderKeys;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BytesVector;
import io.carbyne.format.vector.DictionaryVector;
import io.carbyne.format.vector.FlatBytesVector;
import io.carbyne.format.vector.Vector;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** IN and LIKE. A dictionary's entries are tested once each. */
final class MatchStep extends Step {
  private final Step input;
  private final @Nullable Wildcards pattern;
  private final Set<Value> members;
  private final long[] orderKeys;
  private @Nullable FlatBytesVector dictionary;
  private byte[] outcomes = {};

  /** With no pattern, it tests for the values themselves. */
  MatchStep(Step input, List<Value> values, @Nullable Wildcards pattern) {
    super(Type.BOOLEAN, List.of(input));
    this.input = input;
    this.pattern = pattern;
    members = new HashSet<>(values);
    orderKeys =
        values.stream()
            .filter(value -> !(value instanceof Value.Bytes))
            .mapToLong(OrderKeys::of)
            .sorted()
            .toArray();
  }

  @Override
  Vector compute(Batch batch) {
    int rows = batch.rowCount();
    long[] out = startStrict(rows);
    Layout layout = input.type.layout();
    if (layout.isLong()) {
      long[] slots = input.slots();
      for (int row = 0; row < rows; row++) {
        out[row] = Arrays.binarySearch(orderKeys, OrderKeys.of(slots[row], layout)) >= 0 ? 1 : 0;
      }
    } else if (input.values() instanceof DictionaryVector coded) {
      testEntries(coded.dictionary());
      for (int row = 0; row < rows; row++) {
        out[row] = outcomes[coded.code(row)];
      }
    } else {
      BytesVector strings = input.asBytes();
      for (int row = 0; row < rows; row++) {
        out[row] = !strings.isNull(row) && matches(strings, row) ? 1 : 0;
      }
    }
    return longs;
  }

  private void testEntries(FlatBytesVector entries) {
    if (entries != dictionary) {
      dictionary = entries;
      outcomes = new byte[entries.size()];
      for (int code = 0; code < outcomes.length; code++) {
        outcomes[code] = (byte) (matches(entries, code) ? 1 : 0);
      }
    }
  }

  private boolean matches(BytesVector strings, int row) {
    return pattern == null
        ? members.contains(Value.of(strings.copy(row)))
        : pattern.matches(strings.data(), strings.start(row), strings.end(row));
  }
}
