package io.carbyne.load.source;

import io.carbyne.load.text.Limits;
import io.carbyne.load.text.LineBreaks;
import io.carbyne.load.text.Swar;
import io.carbyne.load.text.Token;
import java.io.IOException;
import java.io.InputStream;

/**
 * A sliding buffer of complete lines of text. The bytes before {@link #limit} end in a line break,
 * even if the file does not, so a search that stops at line breaks needs no bounds check.
 */
public final class LineWindow implements AutoCloseable {
  private static final int FIRST_CAPACITY = 4 << 10;
  // Small enough to stay in the processor's cache between reading and parsing.
  private static final int USUAL_CAPACITY = 256 << 10;
  private static final int MAX_CAPACITY = Limits.RECORD_BYTES + "\r\n".length();
  private static final Token BYTE_ORDER_MARK = new Token("\uFEFF");

  private final SourceText text;
  private final InputStream input;
  private byte[] bytes = new byte[Swar.SLACK];
  private long base;
  private int position;
  private int limit;
  private int filled;
  private boolean ended;

  public LineWindow(SourceText text, long offset) {
    this.text = text;
    input = text.open(offset);
    base = offset;
  }

  /** The backing array, which reading more may replace. */
  public byte[] bytes() {
    return bytes;
  }

  public int position() {
    return position;
  }

  public int limit() {
    return limit;
  }

  /** Where the position lies in the text. */
  public long offset() {
    return base + position;
  }

  public void moveTo(int newPosition) {
    position = newPosition;
  }

  /** Whether a line starts at the position, reading one if need be. */
  public boolean hasLine() {
    return position < limit || extend();
  }

  public void skipLine() {
    position = LineBreaks.nextLine(bytes, position);
  }

  /** Skips the byte order mark, if there is one. The window must be at the start of the text. */
  public void skipByteOrderMark() {
    if (hasLine() && BYTE_ORDER_MARK.startsAt(bytes, position, limit)) {
      position += BYTE_ORDER_MARK.length();
    }
  }

  /**
   * Returns the end of the last buffered line that starts before an offset. The offset must lie
   * after the current position.
   */
  public int endOfLinesBefore(long offset) {
    return offset - base >= limit ? limit : LineBreaks.nextLine(bytes, (int) (offset - base) - 1);
  }

  /**
   * Whether the bytes buffered from the current position on have reached the size limit of a
   * record.
   */
  public boolean isFull() {
    return filled - position >= MAX_CAPACITY;
  }

  /**
   * Buffers more lines, and drops those before the current position. Returns false at the end of
   * the text.
   */
  public boolean extend() {
    while (!ended) {
      if (isFull()) {
        throw SourceErrors.recordTooLong(text.file(), text.lineAt(offset()));
      }
      makeRoom();
      read();
      int end = endOfCompleteLines();
      if (end > limit) {
        limit = end;
        return true;
      }
    }
    return false;
  }

  private void makeRoom() {
    int kept = filled - position;
    int capacity = bytes.length - Swar.SLACK;
    byte[] into = bytes;
    if (capacity < USUAL_CAPACITY || (kept > capacity / 2 && capacity < MAX_CAPACITY)) {
      int doubled = Math.max(FIRST_CAPACITY, 2 * capacity);
      into = new byte[(doubled >= Limits.RECORD_BYTES ? MAX_CAPACITY : doubled) + Swar.SLACK];
    }
    System.arraycopy(bytes, position, into, 0, kept);
    bytes = into;
    base += position;
    limit -= position;
    filled = kept;
    position = 0;
  }

  private void read() {
    int capacity = bytes.length - Swar.SLACK;
    try {
      filled += input.readNBytes(bytes, filled, capacity - filled);
    } catch (IOException e) {
      throw SourceErrors.unreadable(text.file(), e);
    }
    ended = filled < capacity;
    if (ended && filled > limit && bytes[filled - 1] != '\n') {
      bytes[filled++] = '\n';
    }
  }

  private int endOfCompleteLines() {
    // A CR at the very end may be the first half of a CR LF.
    int end = filled > limit && bytes[filled - 1] == '\r' ? filled - 1 : filled;
    while (end > limit && !LineBreaks.is(bytes[end - 1])) {
      end--;
    }
    return end;
  }

  @Override
  public void close() {
    try {
      input.close();
    } catch (IOException e) {
      throw SourceErrors.unreadable(text.file(), e);
    }
  }
}
