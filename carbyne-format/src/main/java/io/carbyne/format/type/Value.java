package io.carbyne.format.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.LongFunction;

/**
 * One value that is not null, in its column's {@link Layout}. Values of one layout compare as they
 * do in Spark.
 */
public sealed interface Value extends Comparable<Value>, Serializable {
  static Value of(long value) {
    return new Integral(value);
  }

  static Value of(double value) {
    return new Real(value);
  }

  static Value of(String text) {
    return new Bytes(text.getBytes(UTF_8));
  }

  /** The value keeps the array, so the caller must not change it. */
  static Value of(byte[] bytes) {
    return new Bytes(bytes);
  }

  /** A value of a decimal type, from its digits at that type's scale. */
  static Value ofUnscaled(BigInteger unscaled, Type type) {
    return type.layout() == Layout.INTEGRAL
        ? new Integral(unscaled.longValueExact())
        : new Bytes(WideDecimals.toBytes(unscaled));
  }

  /** Applies the function for this kind of value. This forces every caller to handle every kind. */
  <R> R match(LongFunction<R> ifIntegral, DoubleFunction<R> ifReal, Function<byte[], R> ifBytes);

  /** The digits of an integer or decimal. */
  default BigInteger toUnscaled() {
    return this instanceof Bytes bytes
        ? WideDecimals.toBigInteger(bytes.value(), 0)
        : BigInteger.valueOf(((Integral) this).value());
  }

  /** A value from the long that a vector of this layout holds. */
  static Value ofStored(long stored, Layout layout) {
    return switch (layout) {
      case FLOAT_BITS -> new Real(Float.intBitsToFloat((int) stored));
      case DOUBLE_BITS -> new Real(Double.longBitsToDouble(stored));
      default -> new Integral(stored);
    };
  }

  /** The long that a vector of this layout holds for this value. */
  default long toStored(Layout layout) {
    return switch (layout) {
      case FLOAT_BITS -> Float.floatToRawIntBits((float) ((Real) this).value());
      case DOUBLE_BITS -> Double.doubleToRawLongBits(((Real) this).value());
      default -> ((Integral) this).value();
    };
  }

  /** A boolean, integer, date, timestamp, or unscaled decimal of up to 18 digits. */
  record Integral(long value) implements Value {
    @Override
    public <R> R match(
        LongFunction<R> ifIntegral, DoubleFunction<R> ifReal, Function<byte[], R> ifBytes) {
      return ifIntegral.apply(value);
    }

    @Override
    public int compareTo(Value other) {
      return Long.compare(value, ((Integral) other).value);
    }

    @Override
    public String toString() {
      return Long.toString(value);
    }
  }

  /** A float or double. NaN is the largest value and equals itself, and -0.0 equals 0.0. */
  record Real(double value) implements Value {
    @Override
    public <R> R match(
        LongFunction<R> ifIntegral, DoubleFunction<R> ifReal, Function<byte[], R> ifBytes) {
      return ifReal.apply(value);
    }

    @Override
    public int compareTo(Value other) {
      return Long.compare(OrderKeys.of(value), OrderKeys.of(((Real) other).value));
    }

    @Override
    public String toString() {
      return Double.toString(value);
    }
  }

  /** A string, binary or wide decimal, compared as unsigned bytes. */
  @SuppressWarnings("ArrayRecordComponent") // Equality is defined below.
  record Bytes(byte[] value) implements Value {
    @Override
    public <R> R match(
        LongFunction<R> ifIntegral, DoubleFunction<R> ifReal, Function<byte[], R> ifBytes) {
      return ifBytes.apply(value);
    }

    @Override
    public int compareTo(Value other) {
      return Arrays.compareUnsigned(value, ((Bytes) other).value);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Bytes bytes && Arrays.equals(value, bytes.value);
    }

    @Override
    public int hashCode() {
      return Arrays.hashCode(value);
    }

    @Override
    public String toString() {
      return "'" + new String(value, UTF_8) + "'";
    }
  }
}
