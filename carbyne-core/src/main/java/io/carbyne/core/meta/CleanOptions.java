package io.carbyne.core.meta;

import io.carbyne.format.CarbyneException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How much to clean.
 *
 * @param force whether to keep no older version, and to make running writes conflict
 * @param dryRun whether only to say what would go
 * @param retain how far back versions stay readable, if not as the table says
 */
public record CleanOptions(boolean force, boolean dryRun, Optional<Duration> retain) {
  public static final CleanOptions FORCED = new CleanOptions(true, false, Optional.empty());

  private static final List<String> KEYS = List.of("force", "dryrun", "retain_hours");

  private enum Flag {
    FALSE,
    TRUE
  }

  public static CleanOptions parse(List<Map.Entry<String, String>> options) {
    Map<String, String> values =
        Names.valuesByName("option", options, name -> Names.among("option", name, KEYS));
    Optional<Duration> retain =
        Optional.ofNullable(values.get("retain_hours"))
            .map(hours -> hours(MaintenanceSetting.RETAIN_HOURS.checked("retain_hours", hours)));
    if (flag(values, "force") && retain.isPresent()) {
      throw CarbyneException.invalid(
          "A forced clean-up keeps no older version, so it cannot have retain_hours. Remove one of the two.");
    }
    return new CleanOptions(flag(values, "force"), flag(values, "dryrun"), retain);
  }

  private static boolean flag(Map<String, String> values, String key) {
    return Names.parse("value of " + key, values.getOrDefault(key, "false"), Flag.class)
        == Flag.TRUE;
  }

  public Duration retainIn(TableProperties properties) {
    return retain.orElseGet(() -> retentionOf(properties));
  }

  /** How long a table keeps its old versions and its deleted keys. */
  public static Duration retentionOf(TableProperties properties) {
    return hours(MaintenanceSetting.RETAIN_HOURS.valueIn(properties, Map.of()));
  }

  private static Duration hours(String count) {
    return Duration.ofMillis(
        Math.round(Double.parseDouble(count) * Duration.ofHours(1).toMillis()));
  }
}
