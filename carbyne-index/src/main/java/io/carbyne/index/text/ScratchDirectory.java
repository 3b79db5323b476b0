package io.carbyne.index.text;

import io.carbyne.api.index.IndexSource;
import io.carbyne.api.index.ScratchFile;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.lucene.store.BaseDirectory;
import org.apache.lucene.store.BufferedIndexInput;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexInput;
import org.apache.lucene.store.IndexOutput;
import org.apache.lucene.store.NoLockFactory;
import org.apache.lucene.store.OutputStreamIndexOutput;
import org.apache.lucene.util.IOUtils;

/**
 * Lucene's files while one thread builds an index. They hold the rows' words, so they are scratch
 * files, which the engine may encrypt.
 */
final class ScratchDirectory extends BaseDirectory {
  private static final int BUFFER_BYTES = 8 << 10;

  private final IndexSource source;
  private final Map<String, ScratchFile> files = new TreeMap<>();
  private long temporaries;

  ScratchDirectory(IndexSource source) {
    super(NoLockFactory.INSTANCE);
    this.source = source;
  }

  private ScratchFile file(String name) throws NoSuchFileException {
    ScratchFile file = files.get(name);
    if (file == null) {
      throw new NoSuchFileException(name);
    }
    return file;
  }

  @Override
  public String[] listAll() {
    return files.keySet().toArray(String[]::new);
  }

  @Override
  public long fileLength(String name) throws IOException {
    return file(name).length();
  }

  @Override
  public IndexOutput createOutput(String name, IOContext context) throws IOException {
    if (files.containsKey(name)) {
      throw new FileAlreadyExistsException(name);
    }
    ScratchFile file = source.newScratchFile();
    files.put(name, file);
    OutputStream stream =
        new OutputStream() {
          @Override
          public void write(int value) throws IOException {
            write(new byte[] {(byte) value});
          }

          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            file.append(bytes, offset, length);
          }
        };
    return new OutputStreamIndexOutput(name, name, stream, BUFFER_BYTES);
  }

  @Override
  public IndexOutput createTempOutput(String prefix, String suffix, IOContext context)
      throws IOException {
    return createOutput(getTempFileName(prefix, suffix, temporaries++), context);
  }

  @Override
  public IndexInput openInput(String name, IOContext context) throws IOException {
    ScratchFile file = file(name);
    return new BufferedIndexInput(name, BUFFER_BYTES) {
      @Override
      protected void readInternal(ByteBuffer into) throws IOException {
        int count = into.remaining();
        if (getFilePointer() + count > length()) {
          throw new EOFException(name);
        }
        file.read(getFilePointer(), into.array(), into.arrayOffset() + into.position(), count);
        into.position(into.limit());
      }

      @Override
      protected void seekInternal(long position) {}

      @Override
      public long length() {
        return file.length();
      }

      @Override
      public void close() {}
    };
  }

  void copyTo(String name, OutputStream out) throws IOException {
    ScratchFile file = file(name);
    byte[] buffer = new byte[BUFFER_BYTES];
    for (long position = 0; position < file.length(); position += buffer.length) {
      int count = (int) Math.min(buffer.length, file.length() - position);
      file.read(position, buffer, 0, count);
      out.write(buffer, 0, count);
    }
  }

  @Override
  public void rename(String from, String to) throws IOException {
    files.put(to, file(from));
    files.remove(from);
  }

  @Override
  public void deleteFile(String name) throws IOException {
    file(name).close();
    files.remove(name);
  }

  @Override
  public Set<String> getPendingDeletions() {
    return Set.of();
  }

  /** Nothing outlives the build, so nothing need be durable. */
  @Override
  public void sync(Collection<String> names) {}

  @Override
  public void syncMetaData() {}

  @Override
  public void close() throws IOException {
    isOpen = false;
    IOUtils.close(files.values());
  }
}
