package io.carbyne.spark.carbondata;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.meta.MaintenanceSetting;
import io.carbyne.spark.catalyst.shim.Scala;
import java.util.Collection;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;

/**
 * The session settings that configure compaction for tables that lack the corresponding property.
 */
public final class MaintenanceKeys {
  private static final Map<MaintenanceSetting, String> KEYS =
      Map.of(
          MaintenanceSetting.AUTO_LOAD_MERGE,
          "carbon.enable.auto.load.merge",
          MaintenanceSetting.COMPACTION_LEVEL_THRESHOLD,
          "carbon.compaction.level.threshold",
          MaintenanceSetting.MAJOR_COMPACTION_SIZE,
          "carbon.major.compaction.size",
          MaintenanceSetting.COMPACTION_PRESERVE_SEGMENTS,
          "carbon.numberof.preserve.segments",
          MaintenanceSetting.ALLOWED_COMPACTION_DAYS,
          "carbon.allowed.compaction.days",
          MaintenanceSetting.STREAMING_SEGMENT_MAX_SIZE,
          "carbon.streaming.segment.max.size",
          MaintenanceSetting.STREAMING_AUTO_HANDOFF,
          "carbon.streaming.auto.handoff.enabled");

  private MaintenanceKeys() {}

  public static String of(MaintenanceSetting setting) {
    return requireNonNull(KEYS.get(setting), setting.name());
  }

  static Collection<String> all() {
    return KEYS.values();
  }

  static Optional<MaintenanceSetting> find(String key) {
    return KEYS.keySet().stream().filter(setting -> of(setting).equals(key)).findAny();
  }

  /** The values that a session has set. */
  public static Map<MaintenanceSetting, String> valuesIn(SparkSession spark) {
    Map<MaintenanceSetting, String> values = new EnumMap<>(MaintenanceSetting.class);
    KEYS.forEach(
        (setting, key) ->
            Scala.optional(spark.conf().getOption(key))
                .ifPresent(value -> values.put(setting, value)));
    return values;
  }
}
