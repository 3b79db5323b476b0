package io.carbyne.api.index;

import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * What {@link Index#build} wrote. Reads are checked against checksums and cached, and may come from
 * many threads. Carbyne implements this, and may add methods.
 */
public interface IndexFile {
  /** The number of rows that the file was built from. */
  int rowCount();

  long length();

  /** A copy of some bytes, in big-endian order. Each call may be a request to remote storage. */
  ByteBuffer read(long position, int length) throws IOException;
}
