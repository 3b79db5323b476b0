package io.carbyne.index;

import io.carbyne.api.index.IndexFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/** The end of an index file: its table of contents, then that table's length and its version. */
public final class TableOfContents {
  private static final int TRAILER_BYTES = 2 * Integer.BYTES;

  private TableOfContents() {}

  public static void write(ByteWriter contents, int version, OutputStream out) throws IOException {
    contents.writeTo(out);
    out.write(ByteBuffer.allocate(TRAILER_BYTES).putInt(contents.size()).putInt(version).array());
  }

  public static int version(IndexFile file) throws IOException {
    return file.read(file.length() - Integer.BYTES, Integer.BYTES).getInt();
  }

  public static ByteReader read(IndexFile file, int version) throws IOException {
    long end = file.length() - TRAILER_BYTES;
    ByteBuffer trailer = file.read(end, TRAILER_BYTES);
    int length = trailer.getInt();
    int found = trailer.getInt();
    if (found != version) {
      throw new IOException(
          "it has version %s, and this release reads %s".formatted(found, version));
    }
    return new ByteReader(file.read(end - length, length));
  }
}
