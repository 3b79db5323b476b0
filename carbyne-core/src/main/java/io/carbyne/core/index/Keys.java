package io.carbyne.core.index;

import io.carbyne.api.index.Key;
import io.carbyne.format.type.OrderKeys;
import io.carbyne.format.type.Value;
import io.carbyne.format.vector.BytesVector;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;

/** The core's values as the keys that providers see. */
final class Keys {
  private Keys() {}

  static Key of(Value value) {
    return value.match(
        integer -> Key.of(integer),
        real -> Key.of(OrderKeys.of(real)),
        bytes -> Key.of(bytes, 0, bytes.length));
  }

  /** The row must not be null. */
  static Key of(Vector vector, int row) {
    return vector instanceof BytesVector bytes
        ? Key.of(bytes.data(), bytes.start(row), bytes.end(row))
        : Key.of(OrderKeys.of(((LongVector) vector).get(row), vector.type().layout()));
  }
}
