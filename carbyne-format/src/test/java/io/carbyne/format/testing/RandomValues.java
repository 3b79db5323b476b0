package io.carbyne.format.testing;

import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Sources of atomic cells, each with a shape that draws out one of the encodings. */
public final class RandomValues {
  private static final long[] EXTREMES = {Long.MIN_VALUE, Long.MAX_VALUE, 0, -1, 1};
  private static final double[] ODD_DOUBLES = {
    Double.NaN,
    Double.longBitsToDouble(0xFFF8000000000123L),
    -0.0,
    0.0,
    Double.MIN_VALUE,
    Double.MAX_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY
  };
  private static final String[] WORDS =
      "the |quick |harbour |call |深圳|Köln |～|😀|\0|a|b|zz|\uDBFF\uDFFF".split("\\|");

  private final Random random;

  public RandomValues(Random random) {
    this.random = random;
  }

  public LongSupplier longs() {
    long base = random.nextBoolean() ? 0 : random.nextLong() >> random.nextInt(64);
    int shift = 1 + random.nextInt(63);
    long factor = 2L + random.nextInt(1000);
    long[] pool = random.longs(1 + random.nextInt(40)).toArray();
    int runLength = 2 << random.nextInt(10);
    long[] last = {base};
    return switch (random.nextInt(9)) {
      case 0 -> () -> base;
      case 1 -> () -> base + (random.nextLong() >>> shift);
      case 2 -> () -> random.nextInt(100) == 0 ? random.nextLong() : base + random.nextInt(50);
      case 3 -> () -> last[0] += random.nextInt(200) == 0 ? -100_000 : random.nextInt(5);
      case 4 -> () -> last[0] = random.nextInt(runLength) == 0 ? random.nextInt() : last[0];
      case 5 -> () -> pool[random.nextInt(pool.length)];
      case 6 -> () -> factor * (random.nextInt(2000) - 1000);
      case 7 -> () -> EXTREMES[random.nextInt(EXTREMES.length)];
      default -> random::nextLong;
    };
  }

  public Supplier<Object> cells(Type type) {
    LongSupplier longs = longs();
    return switch (type.kind()) {
      case BOOLEAN -> () -> longs.getAsLong() & 1;
      case TINYINT -> () -> (long) (byte) longs.getAsLong();
      case SMALLINT -> () -> (long) (short) longs.getAsLong();
      case INT, DATE -> () -> (long) (int) longs.getAsLong();
      case FLOAT, DOUBLE -> floats(type, longs);
      case DECIMAL -> decimals(type, longs);
      case STRING, CHAR, VARCHAR -> strings(longs);
      case BINARY -> random.nextBoolean() ? strings(longs) : this::randomBytes;
      default -> longs::getAsLong;
    };
  }

  private Supplier<Object> floats(Type type, LongSupplier longs) {
    boolean single = type.equals(Type.FLOAT);
    if (random.nextInt(4) == 0) {
      return () -> single ? (long) (int) longs.getAsLong() : longs.getAsLong();
    }
    int oddEvery = 1 << random.nextInt(12);
    double divisor = Math.pow(10, random.nextInt(5));
    return () -> {
      double value =
          random.nextInt(oddEvery) == 0
              ? ODD_DOUBLES[random.nextInt(ODD_DOUBLES.length)]
              : (double) (longs.getAsLong() % 100_000) / divisor;
      return Value.of(value).toStored(type.layout());
    };
  }

  private Supplier<Object> decimals(Type type, LongSupplier longs) {
    BigInteger limit = BigInteger.TEN.pow(type.precision());
    int shift = random.nextBoolean() ? 0 : random.nextInt(64);
    return () -> {
      BigInteger unscaled = BigInteger.valueOf(longs.getAsLong()).shiftLeft(shift).remainder(limit);
      Value value = Value.ofUnscaled(unscaled, type);
      return value instanceof Value.Integral whole ? (Object) whole.value() : value;
    };
  }

  private Supplier<Object> strings(LongSupplier longs) {
    String stem = "a".repeat(random.nextInt(130));
    List<String> pool = Stream.generate(() -> sentence(3)).limit(1 + random.nextInt(50)).toList();
    return switch (random.nextInt(5)) {
      case 3 ->
          () ->
              Value.of(
                  pool.get(0)
                      + "0".repeat(random.nextInt(3))
                      + Math.floorMod(longs.getAsLong(), 99_999_999_999_999L));
      case 0 -> () -> Value.of(pool.get(Math.floorMod(longs.getAsLong(), pool.size())));
      case 1 -> () -> Value.of("Customer#" + longs.getAsLong());
      case 2 -> () -> Value.of(stem + sentence(3));
      default -> () -> Value.of(sentence(14));
    };
  }

  private String sentence(int maxWords) {
    StringBuilder text = new StringBuilder();
    for (int words = random.nextInt(maxWords + 1); words > 0; words--) {
      text.append(WORDS[random.nextInt(WORDS.length)]);
    }
    return text.toString();
  }

  private Object randomBytes() {
    byte[] bytes = new byte[random.nextInt(80)];
    random.nextBytes(bytes);
    if (random.nextInt(50) == 0) {
      Arrays.fill(bytes, (byte) 0xFF);
    }
    return Value.of(bytes);
  }
}
