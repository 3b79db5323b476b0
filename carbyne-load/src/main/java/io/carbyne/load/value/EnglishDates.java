package io.carbyne.load.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads dates with a month's English name, such as {@code 14 Mar 2024}, {@code March 14th, 2024} or
 * {@code Thu, 14-MAR-2024}. With a name and a year of four digits, no order is ambiguous.
 */
final class EnglishDates {
  private static final int MAX_LENGTH = 48;
  private static final String WEEKDAY = "(?:(?<weekday>[a-z]{3,9})\\.?,? )??";
  private static final String DAY = "(?<day>\\d{1,2}+)(?:st|nd|rd|th)?";
  private static final String MONTH = "(?<month>[a-z]{3,9}+)\\.?";
  private static final String YEAR = "(?<year>\\d{4})";
  private static final List<Pattern> FORMS =
      Stream.of(
              DAY + "\\.?[-/ ]?" + MONTH + ",?[-/ ]?" + YEAR,
              MONTH + "[-/ ]{1,2}" + DAY + "(?:, ?|[-/ ])" + YEAR,
              YEAR + "[-/ ]" + MONTH + "[-/ ]" + DAY)
          .map(form -> Pattern.compile(WEEKDAY + form + "(?!\\d)", Pattern.CASE_INSENSITIVE))
          .toList();

  /**
   * A date that some text starts with.
   *
   * @param epochDay the days since 1970, or {@link TimeScanner#IMPOSSIBLE}
   */
  record Match(long epochDay, int length) {}

  private EnglishDates() {}

  static @Nullable Match at(byte[] bytes, int from, int to) {
    String text = new String(bytes, from, Math.min(to - from, MAX_LENGTH), ISO_8859_1);
    for (Pattern form : FORMS) {
      Matcher parts = form.matcher(text);
      Month month = parts.lookingAt() ? named(parts.group("month"), Month.values()) : null;
      if (month != null) {
        return new Match(epochDay(parts, month), parts.end());
      }
    }
    return null;
  }

  private static long epochDay(Matcher parts, Month month) {
    int year = Integer.parseInt(parts.group("year"));
    int day = Integer.parseInt(parts.group("day"));
    if (day < 1 || day > month.length(Year.isLeap(year))) {
      return TimeScanner.IMPOSSIBLE;
    }
    LocalDate date = LocalDate.of(year, month, day);
    String weekday = parts.group("weekday");
    return weekday == null || named(weekday, DayOfWeek.values()) == date.getDayOfWeek()
        ? date.toEpochDay()
        : TimeScanner.IMPOSSIBLE;
  }

  /**
   * Finds the month or weekday that starts with this name, such as Sep or Sept. Three letters are
   * enough to tell them all apart.
   */
  private static <E extends Enum<E>> @Nullable E named(String name, E[] constants) {
    for (E constant : constants) {
      if (constant.name().regionMatches(true, 0, name, 0, name.length())) {
        return constant;
      }
    }
    return null;
  }
}
