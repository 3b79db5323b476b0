package io.carbyne.load.text;

/** A line ends at LF, at CR LF, or at a CR alone. */
public final class LineBreaks {
  private static final long LF = Swar.repeat('\n');
  private static final long CR = Swar.repeat('\r');
  private static final ByteFinder BREAKS = new ByteFinder('\n', '\r');

  private LineBreaks() {}

  public static boolean is(byte value) {
    return value == '\n' || value == '\r';
  }

  /** Where the line break that starts at {@code at} ends. */
  public static int after(byte[] bytes, int at) {
    return bytes[at] == '\r' && bytes[at + 1] == '\n' ? at + 2 : at + 1;
  }

  /** Returns where the next line starts. There is no bounds check, so a line break must follow. */
  public static int nextLine(byte[] bytes, int from) {
    return after(bytes, BREAKS.next(bytes, from));
  }

  public static int count(byte[] bytes, int from, int to) {
    int count = 0;
    for (int at = from; at < to; at += Long.BYTES) {
      long word = Swar.at(bytes, at);
      long ends = Swar.matches(word, LF);
      long returns = Swar.matches(word, CR);
      if (returns != 0) {
        ends |= returns & ~Swar.matches(Swar.at(bytes, at + 1), LF);
      }
      if (to - at < Long.BYTES) {
        ends &= ~(-1L << ((to - at) * Byte.SIZE));
      }
      count += Long.bitCount(ends);
    }
    return count;
  }
}
