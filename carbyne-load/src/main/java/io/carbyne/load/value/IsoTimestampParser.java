package io.carbyne.load.value;

import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Reads timestamps where no TIMESTAMPFORMAT is given. */
final class IsoTimestampParser implements ValueParser {
  static final String UNWANTED_OFFSET =
      "has an offset or zone, which this type cannot keep. Load it into a timestamp column.";

  private static final long MICROS_PER_DAY = 86_400 * TimeScanner.MICROS_PER_SECOND;

  private final TimeScanner scanner = new TimeScanner();
  private final boolean zoned;
  private final ZoneOffsets offsets;

  IsoTimestampParser(Type type, ZoneId zone) {
    zoned = type.kind() == Kind.TIMESTAMP;
    offsets = new ZoneOffsets(zoned ? zone : ZoneOffset.UTC);
  }

  @Override
  public @Nullable String append(byte[] bytes, int from, int to, Vector into) {
    scanner.reset(bytes, from, to);
    long day = scanner.date();
    long time = scanner.atEnd() ? 0 : scanner.timeAfterDate();
    boolean hasOffset = !scanner.atEnd();
    long offset = hasOffset ? scanner.offset() : 0;
    long worst = Math.min(day, Math.min(time, offset));
    if (worst == TimeScanner.MALFORMED || !scanner.atEnd()) {
      return "is not a timestamp like 2024-03-13 08:30:00 or 2024/3/13 8:30. Set TIMESTAMPFORMAT"
          + " to its pattern, such as 'dd/MM/yyyy HH:mm'.";
    } else if (worst == TimeScanner.IMPOSSIBLE) {
      return "is not a time that exists. If its parts have another order, set TIMESTAMPFORMAT.";
    } else if (hasOffset && !zoned) {
      return UNWANTED_OFFSET;
    }
    long ahead = hasOffset ? offset : offsets.secondsAhead((int) day, time);
    ((LongVector) into).append(day * MICROS_PER_DAY + time - ahead * TimeScanner.MICROS_PER_SECOND);
    return null;
  }
}
