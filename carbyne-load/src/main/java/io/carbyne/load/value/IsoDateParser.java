package io.carbyne.load.value;

import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Reads dates where no DATEFORMAT is given. */
final class IsoDateParser implements ValueParser {
  private final TimeScanner scanner = new TimeScanner();

  @Override
  public @Nullable String append(byte[] bytes, int from, int to, Vector into) {
    scanner.reset(bytes, from, to);
    long day = scanner.date();
    // Spreadsheets, pandas and JavaScript write a date as its midnight.
    long time = scanner.atEnd() ? 0 : scanner.timeAfterDate();
    long offset = scanner.atEnd() ? 0 : scanner.offset();
    if (day == TimeScanner.MALFORMED
        || Math.min(time, offset) <= TimeScanner.IMPOSSIBLE
        || !scanner.atEnd()) {
      return "is not a date like 2024-03-13, 2024/3/13 or 13 Mar 2024. Set DATEFORMAT to its"
          + " pattern, such as 'dd/MM/yyyy'.";
    } else if (day == TimeScanner.IMPOSSIBLE) {
      return "is not a day of the calendar. If it is not year, month and day, set DATEFORMAT.";
    } else if (time != 0) {
      return "has a time of day. Load it into a timestamp column or, to drop the time, set"
          + " DATEFORMAT to its whole pattern.";
    }
    ((LongVector) into).append(day);
    return null;
  }
}
