package io.carbyne.cli.serve;

import io.carbyne.format.CarbyneException;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The user's settings for Spark and Hive. Spark accepts each Hive setting under three prefixes,
 * which are normalized here to {@code hive.}.
 *
 * @param given those from the command line
 * @param fromFiles those from Spark's files
 */
record UserSettings(Map<String, String> given, Map<String, String> fromFiles) {
  private static final Pattern SECRET =
      Pattern.compile("(?i)(password|secret|secret\\.key|token)$|\\.account\\.key\\.");

  UserSettings {
    given = inOneSpelling(given);
    fromFiles = inOneSpelling(fromFiles);
    for (String key : given.keySet()) {
      if (!key.startsWith("spark.") && !key.startsWith("hive.")) {
        throw CarbyneException.invalid(
            "%s is a setting of neither Spark nor Hive. For Hadoop's, write spark.hadoop.%s.",
            key, key);
      } else if (SECRET.matcher(key).find()) {
        throw CarbyneException.invalid(
            "Every user of this machine can read a command's arguments. Put %s in Spark's conf/%s.",
            key, key.startsWith("hive.") ? "hive-site.xml" : "spark-defaults.conf");
      }
    }
  }

  /** The value that Spark would use. */
  String get(String key, String fallback) {
    return given.getOrDefault(key, fromFiles.getOrDefault(key, fallback)).strip();
  }

  /**
   * As in Spark, {@code spark.hive.x} wins over {@code spark.hadoop.hive.x}, and that over {@code
   * hive.x}.
   */
  private static Map<String, String> inOneSpelling(Map<String, String> settings) {
    Map<String, String> canonical = new TreeMap<>();
    // Alphabetical order happens to put the three prefixes from lowest to highest priority, so the
    // highest is put last and wins.
    new TreeMap<>(settings)
        .forEach(
            (key, value) ->
                canonical.put(
                    key.strip().replaceFirst("^spark\\.(hadoop\\.)?hive\\.", "hive."), value));
    return canonical;
  }
}
