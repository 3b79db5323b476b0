package io.carbyne.load.json;

import io.carbyne.load.value.OptionValues;
import io.carbyne.load.value.ValueFormat;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a load's JSON is written.
 *
 * @param multiline whether objects span lines, or null to infer that from the start of the file
 */
public record JsonOptions(
    String encoding,
    @Nullable Boolean multiline,
    ValueFormat valueFormat,
    Set<String> ignoredFields)
    implements Serializable {

  /**
   * Reads the options that apply to JSON, and ignores any others.
   *
   * @param zone the time zone of timestamps that have none of their own
   */
  public static JsonOptions parse(Map<String, String> upperCaseOptions, ZoneId zone) {
    Map<String, String> options = new HashMap<>(upperCaseOptions);
    options.putIfAbsent("BINARY_DECODER", "base64");
    OptionValues values = new OptionValues(options);
    return new JsonOptions(
        values.encoding("ENCODING").name(),
        options.containsKey("MULTILINE") ? values.flag("MULTILINE", false) : null,
        ValueFormat.parse(options, zone),
        values.ignoredFields());
  }
}
