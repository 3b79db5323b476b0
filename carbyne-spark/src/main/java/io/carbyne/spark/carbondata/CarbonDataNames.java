package io.carbyne.spark.carbondata;

import java.util.List;
import java.util.Map;

/** CarbonData's names for the format, for a kind of index, and for options that have no effect. */
public final class CarbonDataNames {
  public static final String FORMAT = "carbondata";

  /**
   * The storage handler's class name, which {@code STORED BY} accepts as well as the format's name.
   */
  public static final String STORAGE_HANDLER = "org.apache.carbondata.format";

  private static final List<String> STAGING_OPTIONS = List.of("compress", "tempCSV");

  private CarbonDataNames() {}

  /**
   * Returns Carbyne's name for a kind of index. CarbonData calls its secondary index "carbondata".
   */
  public static String indexKind(String given) {
    return given.equalsIgnoreCase(FORMAT) ? "lookup" : given;
  }

  /**
   * Whether a write option only controls how CarbonData stages a DataFrame as CSV, which affects no
   * row.
   */
  public static boolean isStagingOption(String key) {
    return STAGING_OPTIONS.stream().anyMatch(key::equalsIgnoreCase);
  }

  /**
   * Returns the options of CLEAN FILES without {@code stale_inprogress}. That option asks to delete
   * failed writes, which Carbyne always does.
   */
  public static List<Map.Entry<String, String>> cleanOptions(
      List<Map.Entry<String, String>> given) {
    return given.stream()
        .filter(option -> !option.getKey().strip().equalsIgnoreCase("stale_inprogress"))
        .toList();
  }
}
