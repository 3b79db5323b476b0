package io.carbyne.core.meta;

import io.carbyne.format.CarbyneException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's properties, checked. Carbyne's own keys are in upper case. */
public record TableProperties(Map<String, String> values) implements Serializable {
  public static final TableProperties NONE = new TableProperties(Map.of());
  public static final String SORT_COLUMNS = "SORT_COLUMNS";
  public static final String CLUSTER_COLUMNS = "CLUSTER_COLUMNS";
  public static final String SORT_SCOPE = "SORT_SCOPE";
  public static final String GLOBAL_SORT_PARTITIONS = "GLOBAL_SORT_PARTITIONS";

  private static final String FILE_MEGABYTES = "TABLE_BLOCKSIZE";
  private static final String BLOCKLET_MEGABYTES = "TABLE_BLOCKLET_SIZE";
  private static final Map<String, Integer> LARGEST =
      Map.of(FILE_MEGABYTES, 1 << 16, BLOCKLET_MEGABYTES, 1 << 10, GLOBAL_SORT_PARTITIONS, 1 << 20);
  public static final List<String> OURS =
      Stream.concat(
              Stream.of(
                  SourceProperties.STREAMING,
                  PrimaryKey.COLUMNS,
                  PrimaryKey.SEQUENCE,
                  PrimaryKey.ON_DUPLICATE,
                  SORT_COLUMNS,
                  CLUSTER_COLUMNS,
                  Bucketing.NUMBER,
                  Bucketing.COLUMNS,
                  SORT_SCOPE,
                  GLOBAL_SORT_PARTITIONS,
                  FILE_MEGABYTES,
                  BLOCKLET_MEGABYTES),
              Arrays.stream(MaintenanceSetting.values()).map(Enum::name))
          .toList();
  static final Set<String> DESCRIPTIVE = Set.of("comment", "owner", "collation");

  public TableProperties {
    values = Map.copyOf(values);
  }

  /** Whether a name is that of a property, Carbyne's or a user's own. */
  public static boolean isKey(String key) {
    String upper = key.strip().toUpperCase(Locale.ROOT);
    return OURS.contains(upper)
        || DESCRIPTIVE.contains(upper.toLowerCase(Locale.ROOT))
        || key.contains(".");
  }

  /** Returns the canonical form in which a key is stored. */
  public static String canonical(String key) {
    String upper = key.strip().toUpperCase(Locale.ROOT);
    String lower = upper.toLowerCase(Locale.ROOT);
    if (OURS.contains(upper)) {
      return upper;
    }
    if (DESCRIPTIVE.contains(lower) || key.contains(".")) {
      return DESCRIPTIVE.contains(lower) ? lower : key;
    }
    throw CarbyneException.invalid(
        "%s A property of your own needs a dot in its name, as in 'sales.team'.",
        Names.unknown("table property", key, OURS).getMessage());
  }

  /** Sets a property by its canonical key or, given null, removes it. */
  TableProperties with(String key, @Nullable String value) {
    Map<String, String> changed = new HashMap<>(values);
    Integer largest = LARGEST.get(key);
    if (value == null) {
      changed.remove(key);
    } else if (key.equals(SORT_SCOPE)) {
      changed.put(key, SortScope.parse(value).name());
    } else if (key.equals(SourceProperties.STREAMING)) {
      changed.put(
          key,
          Names.parse("value of STREAMING", value, SourceProperties.Role.class)
              .name()
              .toLowerCase(Locale.ROOT));
    } else if (key.startsWith(SourceProperties.PREFIX)) {
      SourceProperties.refuseSecret(key, value);
      changed.put(key, value);
    } else if (largest != null) {
      changed.put(key, Integer.toString(parseCount(key, value, largest)));
    } else {
      changed.put(
          key,
          MaintenanceSetting.named(key).map(setting -> setting.checked(key, value)).orElse(value));
    }
    return new TableProperties(changed);
  }

  /** For a load's options, which may override the properties that say how to sort. */
  public TableProperties overriddenBy(Map<String, String> options) {
    TableProperties result = this;
    for (String key : List.of(SORT_SCOPE, GLOBAL_SORT_PARTITIONS)) {
      result = options.containsKey(key) ? result.with(key, options.get(key)) : result;
    }
    return result;
  }

  private static int parseCount(String key, String value, int largest) {
    // A size may name its unit, as in '256 MB'.
    Matcher number = Pattern.compile("(?i)([0-9]{1,9})\\s*(MB?)?").matcher(value.strip());
    int count = number.matches() ? Integer.parseInt(number.group(1)) : 0;
    if (count < 1 || count > largest) {
      throw CarbyneException.invalid(
          "%s cannot be '%s'. Give a whole number from 1 to %s.", key, value, largest);
    }
    return count;
  }

  SortScope sortScope(SortScope byDefault) {
    return SortScope.valueOf(values.getOrDefault(SORT_SCOPE, byDefault.name()));
  }

  /** The size at which a data file ends. */
  public long fileBytes() {
    return Long.parseLong(values.getOrDefault(FILE_MEGABYTES, "1024")) << 20;
  }

  public long blockletBytes() {
    return Long.parseLong(values.getOrDefault(BLOCKLET_MEGABYTES, "64")) << 20;
  }

  /** The tasks of a global sort, or 0 if the engine is to choose. */
  public int globalSortPartitions() {
    return Integer.parseInt(values.getOrDefault(GLOBAL_SORT_PARTITIONS, "0"));
  }
}
