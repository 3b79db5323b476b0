package io.carbyne.spark.catalyst.stream;

import io.carbyne.core.meta.MaintenanceSetting;
import io.carbyne.core.meta.Names;
import io.carbyne.format.CarbyneException;
import io.carbyne.spark.carbondata.MaintenanceKeys;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.streaming.Trigger;
import org.jspecify.annotations.Nullable;

/**
 * The validated STMPROPERTIES of a stream.
 *
 * @param settings the settings that override the session's
 */
record StreamProperties(
    Trigger trigger, Map<String, String> badRecords, Map<String, String> settings) {
  private static final List<MaintenanceSetting> SETTINGS =
      List.of(
          MaintenanceSetting.STREAMING_SEGMENT_MAX_SIZE, MaintenanceSetting.STREAMING_AUTO_HANDOFF);

  private enum When {
    PROCESSINGTIME,
    AVAILABLENOW
  }

  static StreamProperties parse(List<Map.Entry<String, String>> given) {
    List<String> valid =
        Stream.of(
                Stream.of("trigger", "interval"),
                SourceTable.BAD_RECORD_OPTIONS.stream(),
                SETTINGS.stream().map(MaintenanceKeys::of))
            .flatMap(names -> names)
            .toList();
    Map<String, String> values =
        Names.valuesByName("property", given, name -> Names.among("stream property", name, valid));
    Trigger trigger = trigger(values.remove("trigger"), values.remove("interval"));
    Map<String, String> settings = new HashMap<>();
    for (MaintenanceSetting setting : SETTINGS) {
      String key = MaintenanceKeys.of(setting);
      Optional.ofNullable(values.remove(key))
          .ifPresent(value -> settings.put(key, setting.checked(key, value)));
    }
    return new StreamProperties(trigger, values, settings);
  }

  private static Trigger trigger(@Nullable String kind, @Nullable String interval) {
    if (kind != null && Names.parse("trigger", kind, When.class) == When.AVAILABLENOW) {
      return Trigger.AvailableNow();
    }
    try {
      return Trigger.ProcessingTime(interval != null ? interval : "1 second");
    } catch (IllegalArgumentException e) {
      throw CarbyneException.invalid(
          "The interval cannot be '%s'. Give a number and a unit, as in '10 seconds'.", interval);
    }
  }
}
