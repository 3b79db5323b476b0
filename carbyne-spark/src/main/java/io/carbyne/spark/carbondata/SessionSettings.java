package io.carbyne.spark.carbondata;

import io.carbyne.core.meta.Names;
import io.carbyne.format.CarbyneException;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.catalyst.shim.Sessions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;

/**
 * Validates a session's {@code carbon.*} settings. Spark stores any key, so a mistyped one would
 * silently do nothing.
 */
public final class SessionSettings {
  public static final String CHOSEN_SEGMENTS = "carbon.input.segments.";
  public static final String ALL_SEGMENTS = "*";

  private static final String CATALOG = "spark.sql.catalog.";
  private static final Pattern OURS = Pattern.compile("(?i)(spark\\.)?carbon\\..*");

  private SessionSettings() {}

  /** Refuses to use a table while the session has a setting that is not honoured. */
  public static void check(SparkSession spark) {

    Sessions.settings(spark).forEach(SessionSettings::check);
  }

  public static void check(String key, String value) {
    if (!OURS.matcher(key).matches()
        || isOfChosenSegments(key)
        || LoadSettings.KEYS.contains(key)) {
      return;
    }
    MaintenanceKeys.find(key)
        .orElseThrow(
            () ->
                CarbyneException.invalid(
                    "There is no setting %s.%s If the session has it, RESET it.",
                    key, suggestion(key)))
        .checked(key, value);
  }

  private static String suggestion(String given) {
    String key = given.replaceFirst("(?i)^spark\\.", "");
    List<String> known = new ArrayList<>(MaintenanceKeys.all());
    known.addAll(LoadSettings.KEYS);
    // In this setting's key, a table's name follows the first three words.
    String[] words = key.split("\\.", 4);
    known.add(CHOSEN_SEGMENTS + words[words.length - 1]);
    return Names.closest(key, known).map(" Did you mean %s?"::formatted).orElse("");
  }

  private static boolean isOfChosenSegments(String key) {
    return key.regionMatches(true, 0, CHOSEN_SEGMENTS, 0, CHOSEN_SEGMENTS.length());
  }

  /** Returns the table's full name, if the setting restricts a table to some of its segments. */
  public static Optional<List<String>> tableOfChosenSegments(
      SparkSession spark, String key, String value) {
    if (!isOfChosenSegments(key) || value.strip().equals(ALL_SEGMENTS)) {
      return Optional.empty();
    }
    // The key may give the catalog's name in any letter case, but Spark needs the registered case.
    List<String> parts =
        new ArrayList<>(List.of(key.substring(CHOSEN_SEGMENTS.length()).split("\\.", -1)));
    String catalog = parts.size() < 3 ? Sessions.SESSION_CATALOG : parts.remove(0);
    String setting = CATALOG + catalog;
    parts.add(
        0,
        Scala.list(spark.conf().getAll().keys()).stream()
            .filter(setting::equalsIgnoreCase)
            .findAny()
            .map(found -> found.substring(CATALOG.length()))
            .orElse(catalog));
    return Optional.of(parts);
  }
}
