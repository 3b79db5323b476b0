package io.carbyne.core.bitmap;

/**
 * An upper bound on the total size of some {@link IdSet}s. Each known fact about the sets gives
 * such a bound, and {@link #min} combines two bounds into a tighter one.
 *
 * @param valueBytes what the containers take for the ids themselves
 */
public record IdSetSize(double buckets, double containers, double valueBytes) {
  private static final int FULL_CONTAINER_BYTES = 8 << 10;

  // The minimum stored size of a bucket and of a container.
  private static final int STORED_BUCKET_BYTES = 18;
  private static final int STORED_CONTAINER_BYTES = 6;

  /** Sets that were given this many ids in all. */
  public static IdSetSize ofIds(double ids) {
    return new IdSetSize(ids, ids, IdSet.ID_BYTES * ids);
  }

  /** This many sets, whose ids lie no further apart than the span. */
  public static IdSetSize ofSpan(double sets, double span) {
    double containers = sets * (2 + span / 0x1p16);
    return new IdSetSize(sets * (2 + span / 0x1p32), containers, FULL_CONTAINER_BYTES * containers);
  }

  /**
   * The bound for unions of sets whose stored forms total this many bytes. It allows for spare
   * array capacity.
   */
  public static IdSetSize ofStored(double bytes) {
    return new IdSetSize(bytes / STORED_BUCKET_BYTES, bytes / STORED_CONTAINER_BYTES, 2 * bytes);
  }

  public IdSetSize plus(IdSetSize other) {
    return new IdSetSize(
        buckets + other.buckets, containers + other.containers, valueBytes + other.valueBytes);
  }

  public IdSetSize min(IdSetSize other) {
    return new IdSetSize(
        Math.min(buckets, other.buckets),
        Math.min(containers, other.containers),
        Math.min(valueBytes, other.valueBytes));
  }

  public double heapBytes() {
    return IdSet.BUCKET_BYTES * buckets + IdSet.CONTAINER_BYTES * containers + valueBytes;
  }
}
