package io.carbyne.load.value;

import io.carbyne.load.text.Ascii;
import java.time.Month;
import java.time.Year;

/**
 * Reads the parts of a date and time from left to right. It allocates nothing for ISO 8601 text.
 */
final class TimeScanner {
  /** Returned when the text does not have the expected form. */
  static final long MALFORMED = Long.MIN_VALUE;

  /** Returned when the text has the expected form, but names a day or time that does not exist. */
  static final long IMPOSSIBLE = Long.MIN_VALUE + 1;

  static final long MICROS_PER_SECOND = 1_000_000;

  private static final int DAYS_FROM_MARCH_OF_YEAR_0_TO_1970 = 719_468;
  private static final int MAX_OFFSET_SECONDS = 18 * 3600;
  private static final int MAX_FRACTION_DIGITS = 9;

  private byte[] bytes = {};
  private int at;
  private int end;

  void reset(byte[] source, int from, int to) {
    bytes = source;
    at = from;
    end = to;
  }

  boolean atEnd() {
    return at == end;
  }

  private boolean take(char expected) {
    boolean found = at < end && bytes[at] == expected;
    at += found ? 1 : 0;
    return found;
  }

  /** Reads yyyy-M-d, yyyy/M/d or a date with its month's name, as days since 1970. */
  long date() {
    int start = at;
    long day = numericDate();
    EnglishDates.Match named = day == MALFORMED ? EnglishDates.at(bytes, start, end) : null;
    if (named == null) {
      return day;
    }
    at = start + named.length();
    return named.epochDay();
  }

  private long numericDate() {
    int century = twoDigits();
    int yearOfCentury = twoDigits();
    char separator = at < end && bytes[at] == '/' ? '/' : '-';
    int month = take(separator) ? oneOrTwoDigits() : -1;
    int day = take(separator) ? oneOrTwoDigits() : -1;
    if ((century | yearOfCentury | month | day) < 0) {
      return MALFORMED;
    }
    int year = century * 100 + yearOfCentury;
    if (month < 1
        || month > 12
        || day < 1
        || (day > 28 && day > Month.of(month).length(Year.isLeap(year)))) {
      return IMPOSSIBLE;
    }
    return epochDay(year, month, day);
  }

  /**
   * Counts years from March, which puts the leap day last and gives the months' lengths a regular
   * pattern.
   */
  private static long epochDay(int year, int month, int day) {
    int inEarlyMonths = (month - 3) >>> 31;
    int years = year - inEarlyMonths;
    int dayOfYear = (153 * (month - 3 + 12 * inEarlyMonths) + 2) / 5 + day - 1;
    int centuries = Math.floorDiv(years, 100);
    int leapDays = (years >> 2) - centuries + (centuries >> 2);
    return 365L * years + leapDays + dayOfYear - DAYS_FROM_MARCH_OF_YEAR_0_TO_1970;
  }

  /** Reads what separates a time from its date, and then the time. */
  long timeAfterDate() {
    return take(' ') || take('T') || take('t') || (take(',') && take(' ')) ? time() : MALFORMED;
  }

  /** Reads H:mm with optional seconds, fraction and AM or PM, as microseconds since midnight. */
  private long time() {
    int hour = oneOrTwoDigits();
    int minute = take(':') ? twoDigits() : -1;
    boolean hasSeconds = take(':');
    int second = hasSeconds ? twoDigits() : 0;
    int micros = hasSeconds && (take('.') || take(',')) ? fractionMicros() : 0;
    if ((hour | minute | second | micros) < 0) {
      return MALFORMED;
    } else if (hour > 23 || minute > 59 || second > 59) {
      return IMPOSSIBLE;
    }
    boolean morning = !atEnd() && takeWord("am");
    if (morning || (!atEnd() && takeWord("pm"))) {
      if (hour < 1 || hour > 12) {
        return IMPOSSIBLE;
      }
      hour = hour % 12 + (morning ? 0 : 12);
    }
    return (hour * 3600L + minute * 60L + second) * MICROS_PER_SECOND + micros;
  }

  /** Consumes a word in any letter case, and a space before it if there is one. */
  private boolean takeWord(String word) {
    int start = at < end && bytes[at] == ' ' ? at + 1 : at;
    int stop = start + word.length();
    boolean found = stop <= end && Ascii.equalsIgnoreCase(word, bytes, start, stop);
    at = found ? stop : at;
    return found;
  }

  /** Reads Z, UTC, GMT, +HH, +HHmm or +HH:mm, as seconds ahead of UTC. */
  long offset() {
    if (takeWord("z") || takeWord("utc") || takeWord("gmt")) {
      return 0;
    }
    take(' ');
    boolean behind = take('-');
    int hours = behind || take('+') ? twoDigits() : -1;
    int minutes = take(':') || !atEnd() ? twoDigits() : 0;
    if ((hours | minutes) < 0) {
      return MALFORMED;
    }
    int seconds = hours * 3600 + minutes * 60;
    if (minutes > 59 || seconds > MAX_OFFSET_SECONDS) {
      return IMPOSSIBLE;
    }
    return behind ? -seconds : seconds;
  }

  private int fractionMicros() {
    int digits = Ascii.skipDigits(bytes, at, end) - at;
    if (digits == 0 || digits > MAX_FRACTION_DIGITS) {
      return -1;
    }
    int micros = 0;
    for (int i = 0; i < 6; i++) {
      micros = micros * 10 + (i < digits ? bytes[at + i] - '0' : 0);
    }
    at += digits;
    return micros;
  }

  private int twoDigits() {
    if (end - at < 2 || !Ascii.isDigit(bytes[at]) || !Ascii.isDigit(bytes[at + 1])) {
      return -1;
    }
    at += 2;
    return (bytes[at - 2] - '0') * 10 + (bytes[at - 1] - '0');
  }

  private int oneOrTwoDigits() {
    int two = twoDigits();
    return two < 0 && at < end && Ascii.isDigit(bytes[at]) ? bytes[at++] - '0' : two;
  }
}
