package io.carbyne.core.meta;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Type;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.Locale;

/** How a partition's value follows from a column's. Units of time count from 1970, in UTC. */
public enum Transform {
  IDENTITY,
  HOURS,
  DAYS,
  MONTHS,
  YEARS;

  private static final long MICROS_PER_HOUR = 3_600_000_000L;
  private static final int HOURS_PER_DAY = 24;
  private static final YearMonth EPOCH = YearMonth.of(1970, 1);

  public boolean accepts(Type type) {
    return switch (type.kind()) {
      case TIMESTAMP, TIMESTAMP_NTZ -> true;
      case DATE -> this != HOURS;
      default -> this == IDENTITY && !type.isNested();
    };
  }

  /** The unit of time that a date or timestamp falls in. */
  public long unitOf(long value, Kind kind) {
    long hours = kind == Kind.DATE ? value * HOURS_PER_DAY : Math.floorDiv(value, MICROS_PER_HOUR);
    long days = Math.floorDiv(hours, HOURS_PER_DAY);
    if (this == HOURS || this == DAYS) {
      return this == HOURS ? hours : days;
    }
    LocalDate date = LocalDate.ofEpochDay(days);
    long years = (long) date.getYear() - EPOCH.getYear();
    return this == YEARS ? years : years * 12 + date.getMonthValue() - 1;
  }

  /** A unit of time as people write it: 2024, 2024-03, 2024-03-01 or 2024-03-01-09. */
  public String format(long unit) {
    return switch (this) {
      case YEARS -> Long.toString(EPOCH.getYear() + unit);
      case MONTHS -> EPOCH.plusMonths(unit).toString();
      case DAYS -> LocalDate.ofEpochDay(unit).toString();
      case HOURS ->
          String.format(
              Locale.ROOT,
              "%s-%02d",
              DAYS.format(Math.floorDiv(unit, HOURS_PER_DAY)),
              Math.floorMod(unit, HOURS_PER_DAY));
      case IDENTITY -> throw new IllegalStateException("An identity has no unit of time");
    };
  }

  /** The reverse of {@link #format}. */
  public long parse(String text) {
    String filler =
        switch (this) {
          case YEARS -> "-01-01-00";
          case MONTHS -> "-01-00";
          case DAYS -> "-00";
          case HOURS -> "";
          case IDENTITY -> throw new IllegalStateException("An identity has no unit of time");
        };
    try {
      LocalDateTime start =
          LocalDateTime.parse(
              text + filler,
              DateTimeFormatter.ofPattern("uuuu-MM-dd-HH", Locale.ROOT)
                  .withResolverStyle(ResolverStyle.STRICT));
      return unitOf(start.toEpochSecond(ZoneOffset.UTC) * 1_000_000, Kind.TIMESTAMP);
    } catch (DateTimeParseException e) {
      throw CarbyneException.invalid(
          "'%s' names no partition by %s. Write it as in '%s'.",
          text, name().toLowerCase(Locale.ROOT), format(0));
    }
  }
}
