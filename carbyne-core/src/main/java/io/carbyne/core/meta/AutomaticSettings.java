package io.carbyne.core.meta;

import java.util.Collection;
import java.util.Optional;
import java.util.regex.Pattern;

/** CarbonData's properties and load options whose job needs no setting here. */
public final class AutomaticSettings {
  private static final Pattern KEYS =
      Pattern.compile(
          String.join(
              "|",
              "(LOCAL_)?DICTIONARY_.*",
              "ALL_DICTIONARY_PATH",
              "COLUMNDICT",
              "LONG_STRING_COLUMNS",
              "(NO_)?INVERTED_INDEX",
              "CACHE_LEVEL",
              "COLUMN_META_CACHE",
              "INDEX_CACHE_EXPIRATION_SECONDS",
              "SINGLE_PASS",
              "TABLE_PAGE_SIZE_INMB",
              "LOAD_MIN_SIZE_INMB",
              "BATCH_SORT_SIZE_INMB",
              "SORT_COLUMN_BOUNDS",
              "RANGE_COLUMN",
              "SCALE_FACTOR",
              "FLAT_FOLDER",
              "MAXCOLUMNS",
              "CARBON\\.COLUMN\\.COMPRESSOR"),
          Pattern.CASE_INSENSITIVE);

  private AutomaticSettings() {}

  public static boolean includes(String key) {
    return KEYS.matcher(key).matches();
  }

  /** One warning for all such keys among these, if there are any. */
  public static Optional<String> warning(Collection<String> keys) {
    return Optional.of(keys.stream().filter(AutomaticSettings::includes).sorted().toList())
        .filter(found -> !found.isEmpty())
        .map(found -> "Ignoring " + String.join(", ", found) + ": Carbyne needs no such setting.");
  }
}
