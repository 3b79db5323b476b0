package io.carbyne.load.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads dates and timestamps by a DATEFORMAT or TIMESTAMPFORMAT. */
final class PatternTimeParser implements ValueParser {
  // Parsed values are cached, because dates repeat and a formatter is far slower than a map
  // look-up.
  private static final int MAX_CACHED = 1 << 13;

  private final Kind kind;
  private final TimePattern pattern;
  private final ZoneId zone;
  private final String mismatch;
  private final Map<String, Long> cache = new HashMap<>();

  PatternTimeParser(Type type, String pattern, ZoneId zone) {
    kind = type.kind();
    this.pattern = new TimePattern(pattern);
    this.zone = kind == Kind.TIMESTAMP ? zone : ZoneOffset.UTC;
    mismatch =
        (kind == Kind.DATE
                ? "is not a date in the DATEFORMAT '" + pattern + "'."
                : "is not a time in the TIMESTAMPFORMAT '" + pattern + "'.")
            + this.pattern.advice();
  }

  @Override
  public @Nullable String append(byte[] bytes, int from, int to, Vector into) {
    String text = new String(bytes, from, to - from, UTF_8);
    Long value = cache.get(text);
    if (value == null) {
      try {
        TemporalAccessor parsed = pattern.parse(text);
        if (kind == Kind.TIMESTAMP_NTZ && parsed.query(TemporalQueries.zone()) != null) {
          return IsoTimestampParser.UNWANTED_OFFSET;
        }
        value = stored(parsed);
      } catch (DateTimeException | ArithmeticException e) {
        return mismatch;
      }
      if (cache.size() == MAX_CACHED) {
        cache.clear();
      }
      cache.put(text, value);
    }
    ((LongVector) into).append(value);
    return null;
  }

  private long stored(TemporalAccessor parsed) {
    LocalDate date = LocalDate.from(parsed);
    if (kind == Kind.DATE) {
      return Math.toIntExact(date.toEpochDay());
    }
    LocalTime time =
        Objects.requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT);
    long seconds =
        parsed.isSupported(ChronoField.INSTANT_SECONDS)
            ? parsed.getLong(ChronoField.INSTANT_SECONDS)
            : date.atTime(time)
                .atZone(Objects.requireNonNullElse(parsed.query(TemporalQueries.zone()), zone))
                .toEpochSecond();
    return Math.addExact(
        Math.multiplyExact(seconds, TimeScanner.MICROS_PER_SECOND),
        time.get(ChronoField.MICRO_OF_SECOND));
  }
}
