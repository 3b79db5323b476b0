package io.carbyne.format.testing;

import io.carbyne.format.storage.ByteRange;
import io.carbyne.format.storage.RangeSource;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Bytes in memory that are read as a remote file is, with a record of the requests. */
public final class CountedSource implements RangeSource {
  public final List<ByteRange> requests = new CopyOnWriteArrayList<>();
  private final byte[] content;

  public CountedSource(byte[] content) {
    this.content = content;
  }

  public long bytesRequested() {
    return requests.stream().mapToLong(ByteRange::length).sum();
  }

  @Override
  public String name() {
    return "counted";
  }

  @Override
  public long length() {
    return content.length;
  }

  @Override
  public void read(long position, byte[] into, int offset, int length) {
    requests.add(new ByteRange(position, length));
    System.arraycopy(content, (int) position, into, offset, length);
  }

  @Override
  public void close() {}
}
