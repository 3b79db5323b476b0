package io.carbyne.hbase.stored;

import io.carbyne.hbase.TagStoreException;

/**
 * Maps a uid to a partition and a number within that partition, and back. The number is the uid
 * without its lowest bits. The partition is those bits plus a hash of the number. So any set of ids
 * spreads evenly over the partitions, while dense ids still get dense numbers in the same order.
 */
public record Partitioning(int count) {
  private static final int MIN_COUNT = 4;
  private static final int MAX_COUNT = 4096;

  public Partitioning {
    if (count < MIN_COUNT || count > MAX_COUNT || Integer.bitCount(count) != 1) {
      throw new TagStoreException(
          "A store cannot have %s partitions. Give a power of two from %s to %s."
              .formatted(count, MIN_COUNT, MAX_COUNT));
    }
  }

  public int partitionOf(long uid) {
    return (int) (uid + hash(numberOf(uid))) & (count - 1);
  }

  public long numberOf(long uid) {
    return uid >> Integer.numberOfTrailingZeros(count);
  }

  public long uidOf(int partition, long number) {
    return number * count + ((partition - hash(number)) & (count - 1));
  }

  /** The finalizer of MurmurHash3. */
  private static long hash(long number) {
    long mixed = (number ^ (number >>> 33)) * 0xff51afd7ed558ccdL;
    mixed = (mixed ^ (mixed >>> 33)) * 0xc4ceb9fe1a85ec53L;
    return mixed ^ (mixed >>> 33);
  }
}
