package io.carbyne.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * A serializable snapshot of Hadoop's settings. It leaves out the defaults, of which there are
 * about a thousand.
 */
final class HadoopSettings implements Serializable {
  private static final long serialVersionUID = 2;

  /**
   * Only settings with these prefixes distinguish clients. An engine adds others for each query and
   * task, and those must not start a new client.
   */
  private static final List<String> CLIENT_PREFIXES = List.of("fs.", "dfs.", "ipc.", "hadoop.");

  /**
   * Marks a setting that the user gave for storage. Such a setting distinguishes clients whatever
   * its prefix.
   */
  static final String FOR_STORAGE = "Carbyne's storage settings";

  private final HashMap<String, String> values = new HashMap<>();
  private final String id;
  private final transient @Nullable ClassLoader loader;

  HadoopSettings(Configuration configuration) {
    Map<String, String> ofClients = new TreeMap<>();
    for (Map.Entry<String, String> entry : configuration) {
      String key = entry.getKey();
      String[] sources = configuration.getPropertySources(key);
      if (sources == null || sources.length != 1 || !sources[0].endsWith("-default.xml")) {
        values.put(key, entry.getValue());
        if (CLIENT_PREFIXES.stream().anyMatch(key::startsWith)
            || (sources != null && List.of(sources).contains(FOR_STORAGE))) {
          // Unlike the entry's value, this has its ${variables} filled in.
          ofClients.put(key, configuration.get(key));
        }
      }
    }
    this.id = digest(ofClients);
    this.loader = configuration.getClassLoader();
  }

  private static String digest(Map<String, String> settings) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      settings.forEach((key, value) -> digest.update((key + '\0' + value + '\0').getBytes(UTF_8)));
      return HexFormat.of().formatHex(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JVM has SHA-256", e);
    }
  }

  /**
   * An id that is equal for settings that can share a client. It is a hash, so it reveals no
   * secrets.
   */
  String id() {
    return id;
  }

  /** A new copy, which the caller may change. */
  Configuration toConfiguration() {
    Configuration configuration = new Configuration();
    if (loader != null) {
      configuration.setClassLoader(loader);
    }
    values.forEach(configuration::set);
    return configuration;
  }
}
