package io.carbyne.api.index;

import java.io.Closeable;
import java.io.IOException;

/**
 * A temporary file on local disk, for one thread. It is encrypted where the engine encrypts its own
 * temporary files. Carbyne implements this, and may add methods.
 */
public interface ScratchFile extends Closeable {
  void append(byte[] bytes, int offset, int length) throws IOException;

  long length();

  /** Reads exactly {@code length} bytes, or fails. */
  void read(long position, byte[] into, int offset, int length) throws IOException;

  /** Deletes the file. */
  @Override
  void close() throws IOException;
}
