package io.carbyne.spark.options;

import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.spark.data.SparkValues;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Parses the version numbers and timestamps by which users name a table's versions. */
public final class Versions {
  private static final Predicate<String> NUMBER =
      Pattern.compile("[-+]?\\p{Nd}*").asMatchPredicate();

  private Versions() {}

  /** The version that a number or a tag names. */
  public static Snapshot find(TableHandle table, String text) {
    return NUMBER.test(text.strip())
        ? table.snapshotAt(parse(text))
        : table.snapshotTagged(text.strip());
  }

  public static long parse(String text) {
    try {
      return Long.parseLong(text.strip());
    } catch (NumberFormatException e) {
      throw CarbyneException.invalid(
          "'%s' is not a version. Give a number from DESCRIBE HISTORY.", text);
    }
  }

  /** Parses a timestamp, in the session's time zone unless the text names a zone. */
  public static Instant parseTime(String text) {
    Value micros = SparkValues.parse(text, Field.of(0, "time", Type.TIMESTAMP)).orElseThrow();
    return Instant.EPOCH.plus(((Value.Integral) micros).value(), ChronoUnit.MICROS);
  }
}
