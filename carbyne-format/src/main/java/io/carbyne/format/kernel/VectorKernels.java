package io.carbyne.format.kernel;

import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.OR;

import java.nio.ByteOrder;
import java.util.stream.IntStream;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorSpecies;

/** Uses only the parts of the Vector API that Java 17 to 25 share and compile to SIMD. */
final class VectorKernels implements Kernels {
  // These must be constants, or the JIT cannot emit SIMD.
  private static final VectorSpecies<Long> LONGS = LongVector.SPECIES_PREFERRED;
  private static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_PREFERRED;
  private static final int STEP = LONGS.length();
  private static final int STRIDE = LANES * Long.BYTES;
  private static final long[] BITS =
      IntStream.range(0, Long.SIZE).mapToLong(bit -> 1L << bit).toArray();

  VectorKernels() {}

  /** With registers below 256 bits, some of these operations would be emulated, and slowly. */
  static Kernels ifSupported() {
    boolean fits = STEP >= 4 && LANES % STEP == 0;
    return fits && ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN
        ? new VectorKernels()
        : ScalarKernels.INSTANCE;
  }

  @Override
  public void pack(
      long[] values, int from, int count, long base, int width, byte[] into, int offset) {
    // Packing stays scalar. It is a small part of a load's time, and a JIT bug here would corrupt
    // stored data permanently.
    ScalarKernels.INSTANCE.pack(values, from, count, base, width, into, offset);
  }

  @Override
  public void unpack(
      byte[] packed, int offset, int count, long base, int width, long[] into, int at) {
    long mask = -1L >>> -width;
    for (int i = 0, bit = 0; i < count; i += LANES, bit += width) {
      int words = offset + (bit >>> 6) * STRIDE;
      int shift = bit & 63;
      if (shift + width <= Long.SIZE) {
        for (int lane = 0; lane < LANES; lane += STEP) {
          load(packed, words + lane * Long.BYTES)
              .lanewise(LSHR, inEveryLane(shift))
              .and(mask)
              .add(base)
              .intoArray(into, at + i + lane);
        }
      } else {
        for (int lane = 0; lane < LANES; lane += STEP) {
          int low = words + lane * Long.BYTES;
          load(packed, low)
              .lanewise(LSHR, inEveryLane(shift))
              .or(load(packed, low + STRIDE).lanewise(LSHL, inEveryLane(Long.SIZE - shift)))
              .and(mask)
              .add(base)
              .intoArray(into, at + i + lane);
        }
      }
    }
  }

  @Override
  public void selectRange(
      long[] values, long low, long high, boolean negated, long[] bits, int firstWord, int words) {
    long shift = Long.MIN_VALUE - low;
    long limit = high + shift;
    LongVector zero = LongVector.zero(LONGS);
    for (int word = 0; word < words; word++) {
      // Java 17 does not compile VectorMask.toLong to one instruction, so each lane sets its bit.
      LongVector found = zero;
      for (int bit = 0; bit < Long.SIZE; bit += STEP) {
        LongVector shifted = LongVector.fromArray(LONGS, values, word * Long.SIZE + bit).add(shift);
        LongVector laneBits = LongVector.fromArray(LONGS, BITS, bit);
        found = found.or(zero.blend(laneBits, shifted.compare(GT, limit)));
      }
      long outside = found.reduceLanes(OR);
      bits[firstWord + word] &= negated ? outside : ~outside;
    }
  }

  /**
   * Broadcasts a shift count to a vector. Never shift by a scalar: when Java 17 compiles such a
   * loop while it is running, the code may shift only the first lane. KernelsUnderRecompilationTest
   * reproduces this.
   */
  private static LongVector inEveryLane(int shift) {
    return LongVector.broadcast(LONGS, shift);
  }

  private static LongVector load(byte[] bytes, int offset) {
    return ByteVector.fromArray(BYTES, bytes, offset).reinterpretAsLongs();
  }
}
