package io.carbyne.spark.carbondata;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * CarbonData's tuning properties and load options. They are ignored, since Carbyne makes those
 * choices from the data.
 */
public final class IgnoredProperties {
  private static final Logger LOG = LoggerFactory.getLogger(IgnoredProperties.class);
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

  private IgnoredProperties() {}

  public static boolean includes(String key) {
    return KEYS.matcher(key.strip()).matches();
  }

  /** Logs one warning for all the ignored keys among these, if there are any. */
  public static void warn(Collection<String> keys) {
    List<String> ignored = keys.stream().filter(IgnoredProperties::includes).sorted().toList();
    if (!ignored.isEmpty()) {
      LOG.warn("Ignoring {}: Carbyne needs no such setting.", String.join(", ", ignored));
    }
  }

  /** Returns the properties or options that are not ignored, for the core to check. */
  public static List<Map.Entry<String, String>> removeFrom(List<Map.Entry<String, String>> given) {
    return given.stream().filter(entry -> !includes(entry.getKey())).toList();
  }
}
