package io.carbyne.index.bloom;

import io.carbyne.api.index.Key;
import java.nio.ByteBuffer;

/**
 * The arithmetic of a split-block Bloom filter (Putze, Sanders and Singler, 2007), with Parquet's
 * salts. A key sets one bit in each of the eight words of one block.
 */
final class SplitBlock {
  static final int WORDS = 8;
  static final int BYTES = WORDS * Integer.BYTES;

  private static final int[] SALTS = {
    0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d, 0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31
  };

  /**
   * At 64 bits for each key, the false-positive rate is one in a million. More bits gain little.
   */
  private static final double MIN_KEYS_PER_BLOCK = 4;

  private SplitBlock() {}

  /** Starts from the length, and mixes in eight bytes at a time, then each byte that is left. */
  static long hash(Key key) {
    ByteBuffer bytes = ByteBuffer.wrap(key.toBytes());
    long hash = mix(bytes.remaining());
    while (bytes.remaining() >= Long.BYTES) {
      hash = mix(hash ^ bytes.getLong());
    }
    long rest = 0;
    while (bytes.hasRemaining()) {
      rest = (rest << Byte.SIZE) | (bytes.get() & 0xFF);
    }
    return mix(hash ^ rest);
  }

  /** One step of SplitMix64 (Steele, Lea and Flood, 2014). */
  private static long mix(long value) {
    long mixed = value + 0x9e3779b97f4a7c15L;
    mixed = (mixed ^ (mixed >>> 30)) * 0xbf58476d1ce4e5b9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
    return mixed ^ (mixed >>> 31);
  }

  static int block(long hash, int blockCount) {
    return (int) (((hash >>> Integer.SIZE) * blockCount) >>> Integer.SIZE);
  }

  static int bit(long hash, int word) {
    return 1 << (((int) hash * SALTS[word]) >>> 27);
  }

  /** Returns the average number of keys in a block that gives at most this false-positive rate. */
  static double keysPerBlock(double falsePositiveRate) {
    double keys = 64;
    while (keys > MIN_KEYS_PER_BLOCK && falsePositiveRate(keys) > falsePositiveRate) {
      keys *= 0.98;
    }
    return keys;
  }

  /** The number of keys in one block follows a Poisson distribution. */
  private static double falsePositiveRate(double mean) {
    double rate = 0;
    double chance = Math.exp(-mean);
    for (int keys = 1; keys < 256; keys++) {
      chance *= mean / keys;
      rate += chance * Math.pow(1 - Math.pow(1 - 1.0 / Integer.SIZE, keys), WORDS);
    }
    return rate;
  }
}
