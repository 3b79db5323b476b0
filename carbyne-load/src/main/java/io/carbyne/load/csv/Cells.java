package io.carbyne.load.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.load.text.Ascii;
import io.carbyne.load.text.LineBreaks;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** One record's fields, as slices of the bytes that they were read from. */
final class Cells {
  static final int QUOTED = 1;

  /** The cell holds doubled quotes or escape characters, which must be removed. */
  static final int ESCAPED = 2;

  /** Text follows the cell's closing quote. The slice is the field as written, with its quotes. */
  static final int TEXT_AFTER_QUOTE = 4;

  /**
   * The cell's quote is still open at the end of the line, and MULTILINE is off. The slice is the
   * field as written.
   */
  static final int UNCLOSED = 8;

  private final CsvDialect syntax;
  private byte[] bytes = {};
  private int[] starts = new int[32];
  private int[] ends = new int[32];
  private int[] flags = new int[32];
  private int count;
  private byte[] unescaped = {};

  Cells(CsvDialect syntax) {
    this.syntax = syntax;
  }

  void reset(byte[] source) {
    bytes = source;
    count = 0;
  }

  void add(int start, int end, int cellFlags) {
    if (count == starts.length) {
      starts = Arrays.copyOf(starts, 2 * count);
      ends = Arrays.copyOf(ends, 2 * count);
      flags = Arrays.copyOf(flags, 2 * count);
    }
    starts[count] = start;
    ends[count] = end;
    flags[count++] = cellFlags;
  }

  void dropLast() {
    count--;
  }

  int count() {
    return count;
  }

  byte[] bytes() {
    return bytes;
  }

  int start(int cell) {
    return starts[cell];
  }

  int end(int cell) {
    return ends[cell];
  }

  int flags(int cell) {
    return flags[cell];
  }

  /**
   * Drops one space after each delimiter. Returns false if a quote follows such a space, since the
   * tokenizer then failed to treat that field as quoted.
   */
  boolean dropLeadingSpaces() {
    boolean valid = true;
    for (int cell = 1; cell < count; cell++) {
      if ((flags[cell] & QUOTED) == 0 && starts[cell] < ends[cell] && bytes[starts[cell]] == ' ') {
        starts[cell]++;
        valid &= starts[cell] == ends[cell] || bytes[starts[cell]] != syntax.quote();
      }
    }
    return valid;
  }

  /** Whether the record is delimiters only, or nothing at all. */
  boolean allEmpty() {
    for (int cell = 0; cell < count; cell++) {
      if (ends[cell] > starts[cell] || flags[cell] != 0) {
        return false;
      }
    }
    return true;
  }

  /** Whether every cell from {@code first} on holds only spaces and tabs. */
  boolean blankFrom(int first) {
    return IntStream.range(first, count)
        .allMatch(cell -> Ascii.skipSpaces(bytes, starts[cell], ends[cell]) == ends[cell]);
  }

  /** Whether nothing follows the record's last delimiter. */
  boolean endsInDelimiter() {
    return count > 1 && flags[count - 1] == 0 && starts[count - 1] == ends[count - 1];
  }

  /** Whether the record starts with this character, outside quotes. */
  boolean startsWith(char first) {
    return flags[0] == 0 && starts[0] < ends[0] && bytes[starts[0]] == first;
  }

  boolean hasLineBreak(int cell) {
    return IntStream.range(starts[cell], ends[cell]).anyMatch(at -> LineBreaks.is(bytes[at]));
  }

  /** Whether the record is one run of spaces and tabs. */
  boolean onlySpaces() {
    return count == 1 && flags[0] == 0 && Ascii.skipSpaces(bytes, starts[0], ends[0]) == ends[0];
  }

  /**
   * Copies an {@link #ESCAPED} cell's text, without its escapes, to the start of {@link
   * #unescaped}, and returns the length.
   */
  int unescape(int cell) {
    int end = ends[cell];
    int at = starts[cell];
    if (unescaped.length < end - at) {
      unescaped = new byte[Math.max(end - at, 2 * unescaped.length)];
    }
    int quote = (flags[cell] & QUOTED) != 0 ? syntax.quote() : CsvDialect.NONE;
    int length = 0;
    while (at < end) {
      byte value = bytes[at++];
      boolean escapes =
          value == quote
              || (value == syntax.escape() && at < end && syntax.escapedLength(bytes, at, end) > 0);
      unescaped[length++] = escapes ? bytes[at++] : value;
    }
    return length;
  }

  byte[] unescaped() {
    return unescaped;
  }

  String text(int cell) {
    if ((flags[cell] & ESCAPED) == 0) {
      return new String(bytes, starts[cell], ends[cell] - starts[cell], UTF_8);
    }
    int length = unescape(cell);
    return new String(unescaped, 0, length, UTF_8);
  }

  List<String> texts() {
    return IntStream.range(0, count).mapToObj(this::text).toList();
  }
}
