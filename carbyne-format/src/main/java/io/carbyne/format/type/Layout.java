package io.carbyne.format.type;

/** How a type's values are held in memory and in pages. */
public enum Layout {
  /** A signed long. Booleans are 0 and 1, and decimals are unscaled. */
  INTEGRAL,
  /** The 32 bits of a float, sign-extended to a long. */
  FLOAT_BITS,
  /** The 64 bits of a double. */
  DOUBLE_BITS,
  /** Bytes that compare unsigned. */
  BYTES,
  /** A decimal of more than 18 digits, as the 16 bytes that {@link WideDecimals} defines. */
  WIDE_DECIMAL,
  /** A run of entries for each row: an array or a map. */
  LIST,
  STRUCT;

  public boolean isLong() {
    return this == INTEGRAL || this == FLOAT_BITS || this == DOUBLE_BITS;
  }

  public boolean isBytes() {
    return this == BYTES || this == WIDE_DECIMAL;
  }
}
