package io.carbyne.format.storage;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/**
 * A remote file behind a {@link DiskCache}. A hit is read in the calling thread, as a local file
 * is. A miss goes through {@link ReadAhead}, whose requests store what they fetch.
 */
final class CachedFile implements InputFile {
  private final CachedSectors sectors;
  private final ReadAhead remote;

  /** The prefetched ranges that missed. They are read from memory, so that it is released. */
  private final Set<ByteRange> underWay = new HashSet<>();

  CachedFile(RangeSource file, CachedSectors sectors, ReadMemory memory) {
    this.sectors = sectors;
    this.remote = new ReadAhead(new Storing(file, sectors), memory);
  }

  private record Storing(RangeSource file, CachedSectors sectors) implements RangeSource {
    @Override
    public String name() {
      return file.name();
    }

    @Override
    public long length() {
      return file.length();
    }

    @Override
    public void read(long position, byte[] into, int offset, int length) {
      ByteRange range = new ByteRange(position, length);
      if (!sectors.canHold(range)) {
        file.read(position, into, offset, length);
        return;
      }
      ByteRange aligned = sectors.aligned(range);
      byte[] bytes = new byte[aligned.length()];
      file.read(aligned.position(), bytes, 0, bytes.length);
      sectors.write(aligned, bytes);
      System.arraycopy(bytes, (int) (position - aligned.position()), into, offset, length);
    }

    @Override
    public void close() {
      file.close();
    }
  }

  @Override
  public String name() {
    return remote.name();
  }

  @Override
  public long length() {
    return remote.length();
  }

  @Override
  public int prefetchBytes() {
    return remote.prefetchBytes();
  }

  @Override
  public synchronized void prefetch(List<ByteRange> ranges) {
    List<ByteRange> missing = new ArrayList<>();
    // Neighbours are looked for together first, since a repeated query finds them all.
    for (RangeGroup group :
        RangeGroup.merge(
            ranges.stream().filter(sectors::canHold).toList(), 0, Integer.MAX_VALUE / 4)) {
      if (!sectors.has(group.span())) {
        group.members().stream().filter(range -> !sectors.has(range)).forEach(missing::add);
      }
    }
    underWay.addAll(missing);
    remote.prefetch(missing);
  }

  @Override
  public void read(long position, byte[] into, int offset, int length) {
    if (!readCached(new ByteRange(position, length), into, offset)) {
      remote.read(position, into, offset, length);
    }
  }

  @Override
  public List<byte[]> read(List<ByteRange> ranges) {
    List<byte[]> parts = new ArrayList<>();
    List<Integer> missing = new ArrayList<>();
    for (ByteRange range : ranges) {
      byte[] bytes = new byte[range.length()];
      if (!readCached(range, bytes, 0)) {
        missing.add(parts.size());
      }
      parts.add(bytes);
    }
    Iterator<byte[]> fetched = remote.read(missing.stream().map(ranges::get).toList()).iterator();
    missing.forEach(i -> parts.set(i, fetched.next()));
    return parts;
  }

  private synchronized boolean readCached(ByteRange range, byte[] into, int offset) {
    return !underWay.remove(range) && sectors.canHold(range) && sectors.read(range, into, offset);
  }

  @Override
  public synchronized void evict() {
    sectors.evict();
  }

  @Override
  public synchronized void close() {
    sectors.close();
    remote.close();
  }
}
