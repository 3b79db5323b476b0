package io.carbyne.spark.options;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.spark.data.SparkValues;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** A table's versions, as users name them. */
public final class Versions {
  private Versions() {}

  public static long parse(String text) {
    try {
      return Long.parseLong(text.strip());
    } catch (NumberFormatException e) {
      throw CarbyneException.invalid(
          "'%s' is not a version. Give a number from DESCRIBE HISTORY.", text);
    }
  }

  /** A timestamp's text, in the session's time zone unless it names one. */
  public static Instant parseTime(String text) {
    Value micros = SparkValues.parse(text, Field.of(0, "time", Type.TIMESTAMP)).orElseThrow();
    return Instant.EPOCH.plus(((Value.Integral) micros).value(), ChronoUnit.MICROS);
  }
}
