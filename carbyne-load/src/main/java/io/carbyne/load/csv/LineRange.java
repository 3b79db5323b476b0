package io.carbyne.load.csv;

import io.carbyne.load.source.LineWindow;
import io.carbyne.load.source.SourceText;
import java.io.Serializable;

/**
 * The lines of a text that start from {@code start} to before {@code end}.
 *
 * @param first whether this is the file's first range, which starts where the header ends
 */
record LineRange(SourceText text, long start, long end, boolean first) implements Serializable {
  /** The end of a file's last range. */
  static final long TO_THE_END = Long.MAX_VALUE;

  /** Opens a window on the text, which the caller must then pass to {@link #seek}. */
  LineWindow open() {
    return new LineWindow(text, first ? 0 : start - 1);
  }

  /** Moves a new window to the first line that starts in or after the range. */
  void seek(LineWindow window) {
    if (first) {
      window.skipByteOrderMark();
    }
    while (window.offset() < start && window.hasLine()) {
      window.skipLine();
    }
  }

  /** Whether the window is at one of the range's lines. */
  boolean holds(LineWindow window) {
    return window.offset() < end && window.hasLine();
  }
}
