package io.carbyne.core.bitmap;

import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.PrimitiveIterator;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/**
 * A set of 64-bit ids in signed order: a Roaring bitmap of low halves for each high half. No
 * operation changes its argument, or shares memory with it.
 */
public final class IdSet {
  // The approximate heap size of a bucket, a container and an id.
  static final int BUCKET_BYTES = 160;
  static final int CONTAINER_BYTES = 64;
  static final int ID_BYTES = 3;

  /** Finding one container costs about as much as stepping over this many. */
  private static final int CONTAINERS_PER_SEARCH = 32;

  /** The bitmaps of low halves, by high half. No bitmap is empty. */
  private final NavigableMap<Integer, RoaringBitmap> buckets = new TreeMap<>();

  NavigableMap<Integer, RoaringBitmap> buckets() {
    return buckets;
  }

  private static int highOf(long id) {
    return (int) (id >> Integer.SIZE);
  }

  /** Adds an id, and returns about how many bytes the set has grown by. */
  public long add(long id) {
    RoaringBitmap bucket = buckets.get(highOf(id));
    if (bucket == null) {
      buckets.put(highOf(id), RoaringBitmap.bitmapOf((int) id));
      return BUCKET_BYTES + CONTAINER_BYTES;
    }
    int containers = bucket.getContainerCount();
    return bucket.checkedAdd((int) id)
        ? ID_BYTES + (long) CONTAINER_BYTES * (bucket.getContainerCount() - containers)
        : 0;
  }

  public void or(IdSet other) {
    other.buckets.forEach(
        (high, theirs) -> {
          RoaringBitmap ours = bucketFor(high);
          // A union visits all of this set's containers, but adding one id needs only a binary
          // search.
          if (theirs.cardinalityExceeds(ours.getContainerCount() / CONTAINERS_PER_SEARCH)) {
            ours.or(theirs);
          } else {
            ours.add(theirs.toArray());
          }
        });
  }

  private RoaringBitmap bucketFor(int high) {
    return buckets.computeIfAbsent(high, added -> new RoaringBitmap());
  }

  /** Estimates the set's heap size. This visits every container. */
  public long retainedBytes() {
    long bytes = 0;
    for (RoaringBitmap bucket : buckets.values()) {
      bytes +=
          BUCKET_BYTES
              + (long) CONTAINER_BYTES * bucket.getContainerCount()
              + bucket.getLongSizeInBytes();
    }
    return bytes;
  }

  public void and(IdSet other) {
    buckets.keySet().retainAll(other.buckets.keySet());
    combineShared(other, (ours, theirs) -> ours.and(theirs));
  }

  public void andNot(IdSet other) {
    combineShared(other, (ours, theirs) -> ours.andNot(theirs));
  }

  public void xor(IdSet other) {
    other.buckets.keySet().forEach(this::bucketFor);
    combineShared(other, (ours, theirs) -> ours.xor(theirs));
  }

  private void combineShared(IdSet other, BiConsumer<RoaringBitmap, RoaringBitmap> operation) {
    buckets.forEach(
        (high, ours) -> {
          RoaringBitmap theirs = other.buckets.get(high);
          if (theirs != null) {
            operation.accept(ours, theirs);
          }
        });
    buckets.values().removeIf(RoaringBitmap::isEmpty);
  }

  public boolean contains(long id) {
    RoaringBitmap bucket = buckets.get(highOf(id));
    return bucket != null && bucket.contains((int) id);
  }

  public long size() {
    return buckets.values().stream().mapToLong(RoaringBitmap::getLongCardinality).sum();
  }

  /** The ids, ascending. */
  public PrimitiveIterator.OfLong iterator() {
    Iterator<Map.Entry<Integer, RoaringBitmap>> rest = buckets.entrySet().iterator();
    return new PrimitiveIterator.OfLong() {
      private long high;
      private PeekableIntIterator lows = new RoaringBitmap().getIntIterator();

      @Override
      public boolean hasNext() {
        return lows.hasNext() || rest.hasNext();
      }

      @Override
      public long nextLong() {
        if (!lows.hasNext()) {
          Map.Entry<Integer, RoaringBitmap> bucket = rest.next();
          high = (long) bucket.getKey() << Integer.SIZE;
          lows = bucket.getValue().getIntIterator();
        }
        return high | Integer.toUnsignedLong(lows.next());
      }
    };
  }
}
