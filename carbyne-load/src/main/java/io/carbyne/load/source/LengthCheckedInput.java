package io.carbyne.load.source;

import java.io.IOException;
import java.io.InputStream;

/**
 * A file's stream that fails if the file has grown or shrunk since the load was planned. Such a
 * file is still being written, so its last line may be incomplete.
 */
final class LengthCheckedInput extends InputStream {
  private final SourceFile file;
  private final InputStream input;
  private long left;

  private LengthCheckedInput(SourceFile file, long offset) throws IOException {
    this.file = file;
    left = file.length() - offset;
    input = file.open(offset);
  }

  /**
   * A compressed file is not checked, since the stream gives only its decompressed bytes. Its codec
   * detects truncation instead.
   */
  static InputStream open(SourceFile file, long offset) throws IOException {
    return file.compressed() ? file.open(offset) : new LengthCheckedInput(file, offset);
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return readNBytes(one, 0, 1) == 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    int count = input.read(into, offset, length);
    if (count > left) {
      throw SourceErrors.grown(file);
    } else if (count < 0 && left > 0) {
      throw SourceErrors.shrunk(file);
    }
    left -= Math.max(0, count);
    return count;
  }

  @Override
  public void close() throws IOException {
    input.close();
  }
}
