package io.carbyne.spark.carbondata;

import io.carbyne.core.meta.Names;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Parses the {@code DEFAULT.VALUE.<column>} properties that may follow ADD COLUMNS. */
public final class DefaultValueProperties {
  private static final String PREFIX = "DEFAULT.VALUE.";

  private DefaultValueProperties() {}

  /** The text of each default, by its column's position among the new columns. */
  public static Map<Integer, String> byPosition(
      List<String> columns, List<Map.Entry<String, String>> properties) {
    List<String> keys = columns.stream().map(column -> PREFIX + column).toList();
    IgnoredProperties.warn(properties.stream().map(Map.Entry::getKey).toList());
    Map<Integer, String> defaults = new TreeMap<>();
    for (Map.Entry<String, String> property : properties) {
      String key = property.getKey();
      if (!IgnoredProperties.includes(key)) {
        int position =
            IntStream.range(0, keys.size())
                .filter(i -> keys.get(i).equalsIgnoreCase(key))
                .findFirst()
                .orElseThrow(() -> Names.unknown("property of the new columns", key, keys));
        defaults.put(position, property.getValue());
      }
    }
    return defaults;
  }
}
