package io.carbyne.index;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** An output stream that counts its bytes, so that a table of contents can record positions. */
public final class CountingOutput extends FilterOutputStream {
  private long position;

  public CountingOutput(OutputStream out) {
    super(out);
  }

  public long position() {
    return position;
  }

  @Override
  public void write(int value) throws IOException {
    out.write(value);
    position++;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    out.write(bytes, offset, length);
    position += length;
  }
}
