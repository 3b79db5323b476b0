package io.carbyne.load.source;

import io.carbyne.load.text.Limits;
import io.carbyne.load.text.LineBreaks;
import io.carbyne.load.text.Swar;
import io.carbyne.load.text.Utf8;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/**
 * Reads a file as validated UTF-8, and buffers only the current record, up to the size limit of a
 * record. It serves formats whose records need not be lines, such as JSON.
 */
public final class RecordBuffer implements AutoCloseable {
  private static final int FIRST_CAPACITY = 64 << 10;
  private static final int MAX_CHARACTER_BYTES = 4;
  // The buffer must also hold the character that ends the longest record allowed.
  private static final int MAX_CAPACITY = Limits.RECORD_BYTES + 2 * MAX_CHARACTER_BYTES;

  private final SourceFile file;
  private final InputStream input;
  private byte[] bytes = new byte[FIRST_CAPACITY + Swar.SLACK];
  // The offset in the text of the array's first byte.
  private long base;
  private int recordStart;
  private long recordLine = 1;
  private int checked;
  private int filled;
  private boolean ended;

  public RecordBuffer(SourceFile file, Charset encoding) {
    this.file = file;
    input = new SourceText(file, encoding).open(0);
  }

  /**
   * Discards the text before an offset, which must already have been read. Later errors will name
   * the given line.
   */
  public void startRecord(long offset, long line) {
    recordStart = indexOf(offset);
    recordLine = line;
  }

  /** The backing array, which reading more may replace. */
  public byte[] bytes() {
    return bytes;
  }

  /** Returns the array index of an offset in the record. It is valid until more text is read. */
  public int indexOf(long offset) {
    return (int) (offset - base);
  }

  /** The byte at an offset, from 0 to 255, or -1 past the end. */
  public int byteAt(long offset) {
    return inView(offset) > 0 ? bytes[indexOf(offset)] & 0xFF : -1;
  }

  /** The offset of the next line break, or of the end. */
  public long endOfLine(long offset) {
    long at = offset;
    for (int count = inView(at); count > 0; count = inView(at)) {
      int from = indexOf(at);
      for (int i = 0; i < count; i++) {
        if (LineBreaks.is(bytes[from + i])) {
          return at + i;
        }
      }
      at += count;
    }
    return at;
  }

  /** The text from an offset on, for a parser that finds where records start. */
  public InputStream streamFrom(long offset) {
    return new InputStream() {
      private long at = offset;

      @Override
      public int read() {
        return byteAt(at++);
      }

      @Override
      public int read(byte[] into, int start, int length) {
        int count = Math.min(length, inView(at));
        System.arraycopy(bytes, indexOf(at), into, start, count);
        at += count;
        return count == 0 && length > 0 ? -1 : count;
      }
    };
  }

  /**
   * Returns how many bytes are buffered from an offset on. It reads more if needed, so the result
   * is 0 only at the end of the text.
   */
  private int inView(long offset) {
    if (offset - base - recordStart > Limits.RECORD_BYTES) {
      throw SourceErrors.recordTooLong(file, recordLine);
    }
    while (offset - base >= checked && !ended) {
      makeRoom();
      read();
    }
    return Math.max(0, Math.min(checked, recordStart + Limits.RECORD_BYTES + 1) - indexOf(offset));
  }

  private void makeRoom() {
    int kept = filled - recordStart;
    int capacity = bytes.length - Swar.SLACK;
    byte[] into = bytes;
    if (kept > capacity / 2 && capacity < MAX_CAPACITY) {
      int doubled = 2 * capacity;
      into = new byte[(doubled >= Limits.RECORD_BYTES ? MAX_CAPACITY : doubled) + Swar.SLACK];
    }
    System.arraycopy(bytes, recordStart, into, 0, kept);
    bytes = into;
    base += recordStart;
    checked -= recordStart;
    filled = kept;
    recordStart = 0;
  }

  private void read() {
    int capacity = bytes.length - Swar.SLACK;
    try {
      filled += input.readNBytes(bytes, filled, capacity - filled);
    } catch (IOException e) {
      throw SourceErrors.unreadable(file, e);
    }
    ended = filled < capacity;
    checked = Utf8.firstInvalid(bytes, checked, filled);
    // The last bytes may be the start of a character that the next read completes.
    if (checked < filled && (ended || filled - checked >= MAX_CHARACTER_BYTES)) {
      long line = recordLine + LineBreaks.count(bytes, recordStart, checked);
      throw SourceErrors.wrongEncoding(file, line, StandardCharsets.UTF_8);
    }
  }

  @Override
  public void close() {
    try {
      input.close();
    } catch (IOException e) {
      throw SourceErrors.unreadable(file, e);
    }
  }
}
