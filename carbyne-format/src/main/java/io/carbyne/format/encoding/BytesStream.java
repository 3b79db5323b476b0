package io.carbyne.format.encoding;

import static io.carbyne.format.kernel.Kernels.BLOCK;

import io.carbyne.format.type.Type;
import io.carbyne.format.vector.FlatBytesVector;
import java.util.stream.IntStream;

/** A stream of encoded byte strings. It is not thread-safe. */
public abstract class BytesStream {
  final int count;

  BytesStream(int count) {
    this.count = count;
  }

  /** Appends the values at the given positions, which must be ascending and not empty. */
  public abstract void read(int[] positions, int size, FlatBytesVector into);

  /** Says that a run of values is about to be read, so that a sparse page fetches them together. */
  void expect(int first, int last) {}

  /** The stack of encodings that holds the values, outermost first. */
  public abstract String describe();

  public final FlatBytesVector decodeAll() {
    FlatBytesVector values = new FlatBytesVector(Type.BINARY);
    read(IntStream.range(0, count).toArray(), count, values);
    return values;
  }

  /**
   * Clears the bit of each value that fails the test. Only the values whose bits are set are
   * decoded.
   */
  public void select(BytesMatcher test, long[] bits) {
    FlatBytesVector values = new FlatBytesVector(Type.BINARY);
    int[] positions = new int[Math.min(count, BLOCK)];
    int words = Blocks.words(count);
    for (int first = 0; first < words; first += Blocks.WORDS) {
      int size = 0;
      for (int word = first; word < Math.min(words, first + Blocks.WORDS); word++) {
        for (long left = bits[word]; left != 0; left &= left - 1) {
          positions[size++] = word * Long.SIZE + Long.numberOfTrailingZeros(left);
        }
      }
      if (size > 0) {
        values.clear();
        read(positions, size, values);
      }
      for (int i = 0; i < size; i++) {
        if (!test.test(values.data(), values.start(i), values.end(i))) {
          bits[positions[i] >>> 6] &= ~(1L << positions[i]);
        }
      }
    }
  }
}
