package io.carbyne.core.sort;

import io.carbyne.api.index.ScratchFile;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A task's temporary file. Nothing is synced, since nothing outlives the task. */
public final class SpillFile implements ScratchFile {
  private final Path path;
  private final @Nullable SpillCipher cipher;
  private @Nullable RandomAccessFile handle;
  private long size;

  public SpillFile(Path folder, boolean encrypted) throws IOException {
    this.path = Files.createDirectories(folder).resolve(UUID.randomUUID().toString());
    this.cipher = encrypted ? new SpillCipher() : null;
  }

  @Override
  public void append(byte[] bytes, int offset, int length) throws IOException {
    if (cipher == null) {
      at(size).write(bytes, offset, length);
    } else {
      byte[] copy = Arrays.copyOfRange(bytes, offset, offset + length);
      cipher.apply(size, copy, 0, length);
      at(size).write(copy);
    }
    size += length;
  }

  @Override
  public long length() {
    return size;
  }

  @Override
  public void read(long position, byte[] into, int offset, int length) throws IOException {
    at(position).readFully(into, offset, length);
    if (cipher != null) {
      cipher.apply(position, into, offset, length);
    }
  }

  private RandomAccessFile at(long position) throws IOException {
    if (handle == null) {
      handle = new RandomAccessFile(path.toFile(), "rw");
    }
    handle.seek(position);
    return handle;
  }

  /** Frees its descriptor until its next use. A sort may have more runs than a process may open. */
  public void release() throws IOException {
    if (handle != null) {
      handle.close();
      handle = null;
    }
  }

  @Override
  public void close() throws IOException {
    release();
    Files.deleteIfExists(path);
  }
}
