package io.carbyne.load.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.load.source.SourceFile;
import java.io.InputStream;

/** A large file that takes no memory: a head, and then one piece again and again. */
final class RepeatingSource implements SourceFile {
  private static final long serialVersionUID = 1;

  private final byte[] head;
  private final byte[] body;
  private final long length;
  private long bytesRead;

  RepeatingSource(String head, String piece, long length) {
    this.head = head.getBytes(UTF_8);
    body = piece.repeat(1 + 65_536 / piece.length()).getBytes(UTF_8);
    this.length = length;
  }

  long bytesRead() {
    return bytesRead;
  }

  @Override
  public String name() {
    return "large.csv";
  }

  @Override
  public long length() {
    return length;
  }

  @Override
  public boolean compressed() {
    return false;
  }

  @Override
  public InputStream open(long offset) {
    return new InputStream() {
      private long position = offset;

      @Override
      public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
      }

      @Override
      public int read(byte[] into, int at, int most) {
        if (position == length) {
          return -1;
        }
        boolean inHead = position < head.length;
        byte[] source = inHead ? head : body;
        int from = (int) (inHead ? position : (position - head.length) % body.length);
        int count = (int) Math.min(length - position, Math.min(most, source.length - from));
        System.arraycopy(source, from, into, at, count);
        position += count;
        bytesRead += count;
        return count;
      }
    };
  }
}
