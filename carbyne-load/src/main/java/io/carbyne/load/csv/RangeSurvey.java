package io.carbyne.load.csv;

import io.carbyne.load.source.LineWindow;
import io.carbyne.load.text.LineBreaks;
import java.io.Serializable;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/**
 * The result of a first pass over a range of lines: how many lines it has, and whether it ends
 * inside a record. Ranges are surveyed in parallel, before the state at their start is known, so
 * the survey has an answer for every possible starting state.
 *
 * @param nextStarts the state after the range, for each state at its start
 */
record RangeSurvey(long lines, Map<LineStart, LineStart> nextStarts) implements Serializable {
  /** A range to survey. */
  record Request(LineRange range, CsvDialect syntax) implements Serializable {}

  static RangeSurvey of(Request request) {
    LineRange range = request.range();
    QuoteTracker tracker = new QuoteTracker(request.syntax());
    Map<LineStart, LineStart> nextStarts = new EnumMap<>(LineStart.class);
    for (LineStart start : LineStart.values()) {
      nextStarts.put(start, start);
    }
    long lines = 0;
    try (LineWindow window = range.open()) {
      range.seek(window);
      while (range.holds(window)) {
        int end = window.endOfLinesBefore(range.end());
        lines += LineBreaks.count(window.bytes(), window.position(), end);
        advance(nextStarts, tracker, window.bytes(), window.position(), end);
        window.moveTo(end);
      }
    }
    return new RangeSurvey(lines, nextStarts);
  }

  private static void advance(
      Map<LineStart, LineStart> starts, QuoteTracker tracker, byte[] bytes, int from, int to) {
    if (!tracker.hasMarks(bytes, from, to)) {
      starts.replaceAll((first, now) -> now == LineStart.IN_FIELD ? LineStart.NEW_RECORD : now);
      return;
    }
    // The possible states usually converge after a few quotes. From then on, one pass serves them
    // all.
    Map<LineStart, LineStart> tracked = new EnumMap<>(LineStart.class);
    starts.replaceAll(
        (first, now) -> tracked.computeIfAbsent(now, s -> tracker.advance(s, bytes, from, to)));
  }

  LineStart nextStart(LineStart first) {
    return Objects.requireNonNull(nextStarts.get(first));
  }
}
