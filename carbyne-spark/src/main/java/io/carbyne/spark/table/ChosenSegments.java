package io.carbyne.spark.table;

import io.carbyne.core.meta.Names;
import io.carbyne.format.CarbyneException;
import io.carbyne.spark.carbondata.SessionSettings;
import io.carbyne.spark.catalyst.shim.Catalogs;
import io.carbyne.spark.catalyst.shim.Sessions;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.jspecify.annotations.Nullable;

/** Reads the session setting that restricts queries on a table to some of its segments. */
public final class ChosenSegments {
  private static final String PREFIX = SessionSettings.CHOSEN_SEGMENTS;
  private static final String ALL = SessionSettings.ALL_SEGMENTS;

  private ChosenSegments() {}

  /**
   * Returns the segment ids that the session chose for a table, or null for all. A key that names
   * no catalog applies to {@code spark_catalog}.
   *
   * @param exists tests whether the same database has a table of a given name
   */
  public static @Nullable List<String> of(
      String catalog, Identifier table, Predicate<String> exists) {
    SparkSession spark = SparkSession.active();
    String name = String.join(".", table.namespace()) + "." + table.name();
    String fullKey = PREFIX + catalog + "." + name;
    boolean named = !catalog.equalsIgnoreCase(Sessions.SESSION_CATALOG);
    String key = named ? fullKey : PREFIX + name;
    Set<String> choices = new HashSet<>();

    for (Map.Entry<String, String> setting : Sessions.settings(spark).entrySet()) {
      String given = setting.getKey();
      String ids = setting.getValue().strip();
      if (given.equalsIgnoreCase(key) || given.equalsIgnoreCase(fullKey)) {
        choices.add(ids);
      } else if (given.equalsIgnoreCase(PREFIX + table.name()) && !ids.equals(ALL)) {
        throw CarbyneException.invalid("%s names no database. RESET it, and set %s.", given, key);
      } else if (given.equalsIgnoreCase(PREFIX + name)
          && !ids.equals(ALL)
          && Catalogs.current(spark).name().equalsIgnoreCase(catalog)) {
        throw CarbyneException.invalid(
            "%s names no catalog, so it is for spark_catalog, but %s is in use. RESET it, and set"
                + " it with a catalog, as in %s.",
            given, catalog, key);
      } else if (!ids.equals(ALL) && misspells(given, key, exists)) {
        throw CarbyneException.invalid("%s names no table. RESET it, and set %s.", given, key);
      }
    }
    if (choices.size() > 1) {
      throw CarbyneException.invalid("%s is set in two spellings, which disagree. RESET one.", key);
    }
    return choices.stream()
        .filter(ids -> !ids.equals(ALL))
        .findFirst()
        .map(ids -> Arrays.stream(ids.split(",", 0)).map(String::strip).toList())
        .orElse(null);
  }

  /** Whether a given key is the expected key with a typo in the table's name. */
  private static boolean misspells(String given, String key, Predicate<String> exists) {
    int start = key.lastIndexOf('.') + 1;
    return given.regionMatches(true, 0, key, 0, start)
        && Names.closest(given.substring(start), List.of(key.substring(start))).isPresent()
        && !exists.test(given.substring(start));
  }
}
