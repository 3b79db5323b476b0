package io.carbyne.index.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.api.index.IndexFile;
import io.carbyne.index.ByteReader;
import io.carbyne.index.TableOfContents;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.lucene.codecs.CompoundDirectory;
import org.apache.lucene.store.BufferedIndexInput;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexInput;

/** Lucene's files, read by range from the one that they were packed into. */
final class PackedDirectory extends CompoundDirectory {
  private static final int BUFFER_BYTES = 4 << 10;

  private record Extent(long position, long length) {}

  private final IndexFile file;
  private final Map<String, Extent> extents = new TreeMap<>();

  PackedDirectory(IndexFile file) throws IOException {
    this.file = file;
    for (ByteReader in = TableOfContents.read(file, LuceneProvider.VERSION); in.hasMore(); ) {
      extents.put(new String(in.bytes(), UTF_8), new Extent(in.number(), in.number()));
    }
  }

  private Extent extent(String name) throws NoSuchFileException {
    Extent extent = extents.get(name);
    if (extent == null) {
      throw new NoSuchFileException(name);
    }
    return extent;
  }

  @Override
  public String[] listAll() {
    return extents.keySet().toArray(String[]::new);
  }

  @Override
  public long fileLength(String name) throws IOException {
    return extent(name).length;
  }

  @Override
  public IndexInput openInput(String name, IOContext context) throws IOException {
    Extent extent = extent(name);
    return new BufferedIndexInput(name, BUFFER_BYTES) {
      @Override
      protected void readInternal(ByteBuffer into) throws IOException {
        into.put(file.read(extent.position + getFilePointer(), into.remaining()));
      }

      @Override
      protected void seekInternal(long position) {}

      @Override
      public long length() {
        return extent.length;
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public Set<String> getPendingDeletions() {
    return Set.of();
  }

  /** Does nothing, because every read is already verified against a checksum. */
  @Override
  public void checkIntegrity() {}

  @Override
  public void close() {}
}
