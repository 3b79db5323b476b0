package io.carbyne.load.value;

import static java.util.stream.Collectors.joining;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A DATEFORMAT or TIMESTAMPFORMAT. It has the letters of {@link DateTimeFormatter}, and refuses
 * impossible dates, but lets a number between separators leave out its leading zero.
 */
final class TimePattern {
  private static final Pattern PARTS =
      Pattern.compile("'(?:[^']|'')*+'|([a-zA-Z])\\1*+|.", Pattern.DOTALL);
  private static final Set<String> PADDED = Set.of("MM", "dd", "HH", "hh", "mm", "ss");

  /**
   * Two-digit years start at 1969, as in POSIX's strptime. Java's default would read 31/12/99 as a
   * day of 2099.
   */
  private static final int FIRST_TWO_DIGIT_YEAR = 1969;

  private static final List<ChronoField> TIME_FIELDS =
      Arrays.stream(ChronoField.values()).filter(ChronoField::isTimeBased).toList();

  private final List<String> parts;
  private final Set<Character> letters = new HashSet<>();
  private final DateTimeFormatter formatter;

  TimePattern(String pattern) {
    parts = PARTS.matcher(pattern).results().map(match -> match.group()).toList();
    parts.stream().filter(TimePattern::isField).forEach(part -> letters.add(part.charAt(0)));
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    for (int i = 0; i < parts.size(); i++) {
      boolean alone = !isNumber(neighbour(parts, i, -1)) && !isNumber(neighbour(parts, i, 1));
      append(parts.get(i), alone, builder);
    }
    if (!hasAny("dD")) {
      builder.parseDefaulting(ChronoField.DAY_OF_MONTH, 1);
    }
    formatter = builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT);
  }

  private void append(String part, boolean alone, DateTimeFormatterBuilder builder) {
    if (part.matches("yy|uu") && !hasAny("G")) {
      builder.appendValueReduced(ChronoField.YEAR, 2, 2, FIRST_TWO_DIGIT_YEAR);
    } else if (part.matches("y+|u+|Y+") && !hasAny("G")) {
      // The pattern is widened to four letters, or '24' would be read as a year of the first
      // century.
      String year =
          part.length() == 1 || part.length() == 3 ? part.substring(0, 1).repeat(4) : part;
      // Strict parsing wants an era for 'y', and none for 'u'.
      builder.appendPattern(year.replace('y', 'u'));
    } else if (part.matches("z+|v+")) {
      // Only zone ids and offsets are accepted, since an abbreviation such as IST or CST can mean
      // several zones.
      builder.appendZoneOrOffsetId();
    } else if (alone && part.startsWith("S")) {
      builder.appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, false);
    } else {
      builder.appendPattern(alone && PADDED.contains(part) ? part.substring(1) : part);
    }
  }

  /**
   * Returns the previous or next part of the pattern. It skips the brackets of optional sections,
   * which separate nothing in the text.
   */
  private static String neighbour(List<String> parts, int index, int step) {
    for (int i = index + step; i >= 0 && i < parts.size(); i += step) {
      if (!parts.get(i).matches("[\\[\\]]")) {
        return parts.get(i);
      }
    }
    return "";
  }

  private static boolean isField(String part) {
    return part.matches("[a-zA-Z]+");
  }

  private static boolean isNumber(String part) {
    return part.matches("[yudDHhKkmsS]+|MM?");
  }

  private boolean hasAny(String wanted) {
    return wanted.chars().anyMatch(letter -> letters.contains((char) letter));
  }

  /** Refuses a pattern that would lose part of what it reads, such as 'yyyy-mm-dd'. */
  void check() {
    if (hasMonthForMinutes()) {
      throw new DateTimeException("MM after the hour is the month; minutes are mm");
    } else if (hasAny("n")) {
      throw new DateTimeException("n would read '.5' as 5 nanoseconds; a fraction is S");
    }
    ZonedDateTime sample = ZonedDateTime.of(2024, 3, 13, 20, 30, 40, 0, ZoneId.of("Europe/Paris"));
    TemporalAccessor parsed = formatter.parse(formatter.format(sample));
    if (parsed.query(TemporalQueries.localDate()) == null) {
      throw new DateTimeException("It needs a year (yyyy) and a month (MM)");
    } else if (hasAny("HhKkmsSa") && parsed.query(TemporalQueries.localTime()) == null) {
      throw new DateTimeException("Its time needs an hour of the day: HH, or hh with a");
    }
  }

  private boolean hasMonthForMinutes() {
    String shape =
        parts.stream().filter(part -> isField(part) || part.equals(":")).collect(joining());
    // MM may follow the hour if more of the date comes after it.
    return Pattern.compile("[HhKk](:M|M{1,2}+(?![Mdyu]))").matcher(shape).find();
  }

  /** Returns advice to append to the error for a value that does not match. */
  String advice() {
    return hasAny("zv")
        ? " A zone must be UTC, GMT, an offset, or an id such as Asia/Kolkata."
        : "";
  }

  TemporalAccessor parse(String text) {
    TemporalAccessor parsed = formatter.parse(text);
    if (parsed.query(TemporalQueries.localTime()) == null
        && TIME_FIELDS.stream().anyMatch(parsed::isSupported)) {
      throw new DateTimeException("It has only a part of a time");
    }
    ZoneId zone = parsed.query(TemporalQueries.zoneId());
    // CET is also a zone id, but that zone is not on CET in summer, so the value is ambiguous.
    if (zone != null
        && hasAny("zv")
        && !zone.getId().contains("/")
        && !zone.getRules().isFixedOffset()) {
      throw new DateTimeException("Its zone is an abbreviation");
    }
    return parsed;
  }
}
