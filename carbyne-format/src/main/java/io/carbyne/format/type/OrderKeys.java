package io.carbyne.format.type;

/** Maps fixed-width values to longs whose signed order is Spark's order of the values. */
public final class OrderKeys {
  private OrderKeys() {}

  public static long of(double value) {
    // Adding zero turns -0.0 into 0.0, and doubleToLongBits gives every NaN the same bits.
    long bits = Double.doubleToLongBits(value + 0.0);
    return bits ^ ((bits >> 63) >>> 1);
  }

  /** The key of the long that a vector of this layout holds. */
  public static long of(long stored, Layout layout) {
    return switch (layout) {
      case FLOAT_BITS -> of(Float.intBitsToFloat((int) stored));
      case DOUBLE_BITS -> of(Double.longBitsToDouble(stored));
      default -> stored;
    };
  }

  public static long of(Value value) {
    return value instanceof Value.Real real ? of(real.value()) : ((Value.Integral) value).value();
  }
}
