package io.carbyne.core.expr;

import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Type;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import org.jspecify.annotations.Nullable;

/**
 * The functions of a date or timestamp, on the proleptic Gregorian calendar. The names are stored
 * in the definitions of pre-aggregates.
 */
public enum TimeFunction {
  /** These, down to YEAR, give the start of the unit that holds the time. */
  SECOND,
  MINUTE,
  HOUR,
  DAY,
  /** Weeks start on Monday. */
  WEEK,
  MONTH,
  QUARTER,
  YEAR,
  TO_DATE,
  /** The instant at which a date starts, or which a wall-clock time names. */
  TO_INSTANT,
  SECOND_OF_MINUTE,
  MINUTE_OF_HOUR,
  HOUR_OF_DAY,
  /** From 0 for Monday. */
  DAY_OF_WEEK,
  DAY_OF_MONTH,
  DAY_OF_YEAR,
  WEEK_OF_YEAR,
  MONTH_OF_YEAR,
  QUARTER_OF_YEAR,
  YEAR_NUMBER;

  public static final long MICROS_PER_SECOND = 1_000_000;

  public boolean truncates() {
    return compareTo(YEAR) <= 0;
  }

  /** The coarsest unit within which its value stays the same, or null if there is none. */
  public @Nullable TimeFunction unit() {
    return switch (this) {
      case TO_INSTANT -> null;
      case SECOND_OF_MINUTE -> SECOND;
      case MINUTE_OF_HOUR -> MINUTE;
      case HOUR_OF_DAY -> HOUR;
      case TO_DATE, DAY_OF_WEEK, DAY_OF_MONTH, DAY_OF_YEAR -> DAY;
      case WEEK_OF_YEAR -> WEEK;
      case MONTH_OF_YEAR -> MONTH;
      case QUARTER_OF_YEAR -> QUARTER;
      case YEAR_NUMBER -> YEAR;
      default -> this;
    };
  }

  /** The seconds of a unit on the wall clock, or of a day if it is longer. */
  public int secondsUpToDay() {
    return switch (this) {
      case SECOND -> 1;
      case MINUTE -> 60;
      case HOUR -> 3600;
      default -> 86_400;
    };
  }

  /** The instant that holds a timestamp, to the second. */
  public static Instant secondOf(long micros) {
    return Instant.ofEpochSecond(Math.floorDiv(micros, MICROS_PER_SECOND));
  }

  Type resultType(Type input) {
    return switch (this) {
      case TO_DATE -> Type.DATE;
      case TO_INSTANT -> Type.TIMESTAMP;
      default -> truncates() ? input : Type.INT;
    };
  }

  long apply(long value, Kind kind, ZoneId zone) {
    if (kind == Kind.DATE) {
      LocalDate date = LocalDate.ofEpochDay(value);
      return this == TO_INSTANT ? micros(date.atStartOfDay(zone)) : Math.toIntExact(ofDate(date));
    }
    if (this == TO_INSTANT) {
      // A time that the clocks show twice is the earlier of the two.
      ZonedDateTime time = secondOf(value).atOffset(ZoneOffset.UTC).toLocalDateTime().atZone(zone);
      return Math.addExact(micros(time), Math.floorMod(value, MICROS_PER_SECOND));
    }
    ZonedDateTime time = secondOf(value).atZone(zone);
    return switch (this) {
      case SECOND -> micros(time);
      case MINUTE -> micros(time.truncatedTo(ChronoUnit.MINUTES));
      case HOUR -> micros(time.truncatedTo(ChronoUnit.HOURS));
      case DAY -> micros(time.truncatedTo(ChronoUnit.DAYS));
      case WEEK, MONTH, QUARTER, YEAR ->
          micros(LocalDate.ofEpochDay(ofDate(time.toLocalDate())).atStartOfDay(zone));
      case SECOND_OF_MINUTE -> time.getSecond();
      case MINUTE_OF_HOUR -> time.getMinute();
      case HOUR_OF_DAY -> time.getHour();
      default -> ofDate(time.toLocalDate());
    };
  }

  private long ofDate(LocalDate date) {
    return switch (this) {
      case WEEK -> date.with(DayOfWeek.MONDAY).toEpochDay();
      case MONTH -> date.withDayOfMonth(1).toEpochDay();
      case QUARTER -> date.with(IsoFields.DAY_OF_QUARTER, 1).toEpochDay();
      case YEAR -> date.withDayOfYear(1).toEpochDay();
      case DAY_OF_WEEK -> date.getDayOfWeek().getValue() - 1;
      case DAY_OF_MONTH -> date.getDayOfMonth();
      case DAY_OF_YEAR -> date.getDayOfYear();
      case WEEK_OF_YEAR -> date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case MONTH_OF_YEAR -> date.getMonthValue();
      case QUARTER_OF_YEAR -> date.get(IsoFields.QUARTER_OF_YEAR);
      case YEAR_NUMBER -> date.getYear();
      default -> date.toEpochDay();
    };
  }

  private static long micros(ZonedDateTime time) {
    return Math.multiplyExact(time.toEpochSecond(), MICROS_PER_SECOND);
  }
}
