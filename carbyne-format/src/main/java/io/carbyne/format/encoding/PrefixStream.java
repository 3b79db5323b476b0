package io.carbyne.format.encoding;

import static io.carbyne.format.kernel.Kernels.BLOCK;

import io.carbyne.format.type.Type;
import io.carbyne.format.vector.FlatBytesVector;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Front coding: stores the length of the prefix that each value shares with the previous one, and
 * the remaining suffix. It restarts in each block.
 */
final class PrefixStream extends BytesStream {
  private final PageInput page;
  private final LongStream sharedLengths;
  private final BytesStream suffixes;
  private final FlatBytesVector blockSuffixes = new FlatBytesVector(Type.BINARY);
  private final FlatBytesVector blockValues = new FlatBytesVector(Type.BINARY);
  private int decodedBlock = -1;

  static int sharedLength(FlatBytesVector values, int row) {
    if (row % BLOCK == 0) {
      return 0;
    }
    byte[] data = values.data();
    int start = values.start(row);
    int mismatch =
        Arrays.mismatch(data, values.start(row - 1), start, data, start, values.end(row));
    return mismatch < 0 ? values.length(row) : mismatch;
  }

  static void write(FlatBytesVector values, PageOutput out, Consumer<FlatBytesVector> writeRest) {
    long[] sharedLengths = new long[values.size()];
    FlatBytesVector suffixes = new FlatBytesVector(Type.BINARY);
    for (int row = 0; row < values.size(); row++) {
      int shared = sharedLength(values, row);
      sharedLengths[row] = shared;
      suffixes.append(values.data(), values.start(row) + shared, values.length(row) - shared);
    }
    out.begin(Encoding.PREFIX);
    LongEncoder.ADAPTIVE.write(sharedLengths, sharedLengths.length, out);
    writeRest.accept(suffixes);
  }

  PrefixStream(PageInput in, int count) {
    super(count);
    page = in;
    sharedLengths = in.readLongs(count);
    suffixes = in.readBytes(count);
  }

  @Override
  public void read(int[] positions, int size, FlatBytesVector into) {
    for (int i = 0; i < size; i++) {
      if (positions[i] / BLOCK != decodedBlock) {
        decode(positions[i] / BLOCK);
      }
      int row = positions[i] % BLOCK;
      into.append(blockValues.data(), blockValues.start(row), blockValues.length(row));
    }
  }

  private void decode(int block) {
    int size = Blocks.size(block, count);
    blockSuffixes.clear();
    blockValues.clear();
    suffixes.expect(block * BLOCK, block * BLOCK + size - 1);
    suffixes.read(
        IntStream.range(block * BLOCK, block * BLOCK + size).toArray(), size, blockSuffixes);
    long[] lengths = sharedLengths.block(block);
    long total = blockSuffixes.byteCount();
    for (int row = 0; row < size; row++) {
      total += Integer.toUnsignedLong((int) lengths[row]);
    }
    page.requireWithinPage(total);
    for (int row = 0, last = 0; row < size; row++) {
      int at = blockValues.byteCount();
      int shared = (int) Objects.checkIndex(lengths[row], at - last + 1L);
      int rest = blockSuffixes.length(row);
      byte[] data = blockValues.reserveBytes(shared + rest);
      System.arraycopy(data, last, data, at, shared);
      System.arraycopy(blockSuffixes.data(), blockSuffixes.start(row), data, at + shared, rest);
      blockValues.endRow(at + shared + rest);
      last = at;
    }
    decodedBlock = block;
  }

  @Override
  public String describe() {
    return "prefix+" + suffixes.describe();
  }
}
