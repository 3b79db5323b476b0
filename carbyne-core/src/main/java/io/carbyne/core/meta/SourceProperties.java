package io.carbyne.core.meta;

import io.carbyne.format.CarbyneException;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The properties of a table that stands for a stream's source. It holds no rows, and keeps what the
 * engine needs to reach the source under {@link #PREFIX}.
 */
public final class SourceProperties {
  public static final String STREAMING = "STREAMING";
  public static final String PREFIX = "source.";

  /** Stands for a secret, as in {{conf:spark.kafka.password}} or {{credential:alias}}. */
  public static final Pattern REFERENCE = Pattern.compile("\\{\\{(conf|credential):([^{}\\s]+)}}");

  private static final Pattern SECRET_KEY =
      Pattern.compile(
          "(?i)(password|passphrase|secret|token|(access|private|keystore|secret|api)[._]?key|user\\.info)$|account\\.key");

  /** Matches a secret inside a value, as in a JAAS configuration or a URL. */
  private static final Pattern SECRET_INSIDE =
      Pattern.compile(
          "(?i)(password|secret|token|\\bsig|accesskey)\\s*=\\s*+[\"']?+(?!\\{\\{)|://[^/@:\\s]+:(?!\\{\\{)[^/@\\s]+@");

  /**
   * The values of the STREAMING property. Any table can be a sink, so only SOURCE changes
   * behaviour.
   */
  enum Role {
    TRUE,
    FALSE,
    SINK,
    SOURCE
  }

  private SourceProperties() {}

  public static boolean isSource(Map<String, String> properties) {
    return properties.entrySet().stream()
        .anyMatch(
            property ->
                property.getKey().strip().equalsIgnoreCase(STREAMING)
                    && property.getValue().strip().equalsIgnoreCase(Role.SOURCE.name()));
  }

  /** The key under which a source's property is kept. */
  public static String keyOf(String key) {
    boolean ofTheTable =
        key.strip().equalsIgnoreCase(STREAMING)
            || key.startsWith(PREFIX)
            || TableProperties.DESCRIPTIVE.contains(key);
    return ofTheTable ? key : PREFIX + key;
  }

  /** Refuses a property that holds a secret. The error does not repeat the value. */
  static void refuseSecret(String key, String value) {
    if ((SECRET_KEY.matcher(key).find() && !REFERENCE.matcher(value).matches())
        || SECRET_INSIDE.matcher(value).find()) {
      throw CarbyneException.invalid(
          "%s holds a secret, which a table must not store. Put {{conf:<a Spark setting>}} or {{credential:<a Hadoop alias>}} in its place.",
          key.substring(PREFIX.length()));
    }
  }

  /**
   * Returns the source's properties under the keys that the user gave. Look-ups ignore letter case.
   */
  public static Map<String, String> of(TableProperties properties) {
    Map<String, String> own = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    properties
        .values()
        .forEach(
            (key, value) -> {
              if (key.startsWith(PREFIX)) {
                own.put(key.substring(PREFIX.length()), value);
              }
            });
    return own;
  }
}
