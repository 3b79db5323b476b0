package io.carbyne.spark.carbondata;

import java.util.List;
import java.util.Map;

/** CarbonData's names for the format, for a kind of index, and for options that have no effect. */
public final class CarbonDataNames {
  public static final String FORMAT = "carbondata";

  /** What {@code STORED BY} may name besides the format. */
  public static final String STORAGE_HANDLER = "org.apache.carbondata.format";

  private static final List<String> STAGING_OPTIONS = List.of("compress", "tempCSV");

  private CarbonDataNames() {}

  /** Carbyne's name for a kind of index. CarbonData names its secondary index after itself. */
  public static String indexKind(String given) {
    return given.equalsIgnoreCase(FORMAT) ? "lookup" : given;
  }

  /**
   * Whether a write's option says how CarbonData stages a DataFrame as CSV. No row depends on that.
   */
  public static boolean isStagingOption(String key) {
    return STAGING_OPTIONS.stream().anyMatch(key::equalsIgnoreCase);
  }

  /**
   * The options of CLEAN FILES, without the one that asks to delete failed writes. Those always go.
   */
  public static List<Map.Entry<String, String>> cleanOptions(
      List<Map.Entry<String, String>> given) {
    return given.stream()
        .filter(option -> !option.getKey().strip().equalsIgnoreCase("stale_inprogress"))
        .toList();
  }
}
