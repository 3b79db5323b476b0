package io.carbyne.spark.options;

import io.carbyne.core.meta.Names;
import io.carbyne.core.meta.TableProperties;
import io.carbyne.format.CarbyneException;
import io.carbyne.spark.carbondata.CarbonDataNames;
import io.carbyne.spark.carbondata.IgnoredProperties;
import io.carbyne.spark.catalyst.shim.SparkNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Lists the valid options for each kind of read and write. Spark passes on any option that it is
 * given, so an unchecked one would be silently ignored.
 */
public final class TableOptions {
  public static final String PATH = "path";
  public static final String TABLE_NAME = "tableName";
  public static final String DATABASE = "dbName";
  public static final String VERSION_AS_OF = "versionAsOf";
  public static final String TIMESTAMP_AS_OF = "timestampAsOf";
  public static final String MAX_ROWS_PER_TRIGGER = "maxRowsPerTrigger";
  public static final String STARTING_VERSION = "startingVersion";
  public static final String STARTING_TIMESTAMP = "startingTimestamp";
  public static final String ENDING_VERSION = "endingVersion";
  public static final String ENDING_TIMESTAMP = "endingTimestamp";
  public static final String READ_CHANGE_FEED = "readChangeFeed";
  public static final String IGNORE_DELETES = "ignoreDeletes";
  public static final String PARTITION_COLUMNS = "partitionColumns";
  public static final String PARTITION_OVERWRITE_MODE = "partitionOverwriteMode";
  public static final String REPLACE_WHERE = "replaceWhere";
  public static final String MERGE_SCHEMA = "mergeSchema";
  public static final String OVERWRITE_SCHEMA = "overwriteSchema";
  public static final String LABEL = "label";
  public static final String TXN_APP_ID = "txnAppId";
  public static final String TXN_VERSION = "txnVersion";

  /** The prefix of the options that Spark and Carbyne pass internally. No user option has it. */
  private static final String INTERNAL_PREFIX = "__";

  /**
   * A way to use a table, with the options that it accepts. The options that identify the table are
   * not listed.
   */
  public enum Use {
    READ("read", VERSION_AS_OF, TIMESTAMP_AS_OF, READ_CHANGE_FEED),
    READ_STREAM(
        "readStream",
        MAX_ROWS_PER_TRIGGER,
        STARTING_VERSION,
        STARTING_TIMESTAMP,
        IGNORE_DELETES,
        READ_CHANGE_FEED),
    READ_CHANGES(
        "read with readChangeFeed",
        READ_CHANGE_FEED,
        STARTING_VERSION,
        STARTING_TIMESTAMP,
        ENDING_VERSION,
        ENDING_TIMESTAMP),
    STREAM_CHANGES(
        "readStream with readChangeFeed",
        READ_CHANGE_FEED,
        MAX_ROWS_PER_TRIGGER,
        STARTING_VERSION,
        STARTING_TIMESTAMP),
    WRITE(
        "write",
        PARTITION_COLUMNS,
        PARTITION_OVERWRITE_MODE,
        REPLACE_WHERE,
        MERGE_SCHEMA,
        OVERWRITE_SCHEMA,
        LABEL,
        TXN_APP_ID,
        TXN_VERSION),
    WRITE_STREAM("writeStream", "checkpointLocation", "queryName");

    private final String method;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> options;

    Use(String method, String... options) {
      this.method = method;
      this.options = List.of(options);
    }

    boolean takes(String key) {
      return options.stream().anyMatch(key::equalsIgnoreCase);
    }
  }

  private enum Flag {
    TRUE,
    FALSE
  }

  private TableOptions() {}

  /** Refuses any option that this use would not honour. */
  public static void check(Use use, Map<String, String> options) {
    for (String key : asGiven(options).keySet()) {
      if (!use.takes(key) && !isInternal(key) && !(use == Use.WRITE && isOfNewTable(key))) {
        throw refusal(use, key);
      }
    }
    // Carbyne's rules give a change feed its own columns before Spark asks the table for its rows.
    if ((use == Use.READ || use == Use.READ_STREAM) && readsChanges(options)) {
      throw CarbyneException.invalid(
          "%s cannot be used here. It needs Carbyne's extension, and a read of a table with no time travel.",
          READ_CHANGE_FEED);
    }
  }

  /** Whether the options ask for the table's changes in place of its rows. */
  public static boolean readsChanges(Map<String, String> options) {
    return flag(new CaseInsensitiveStringMap(asGiven(options)), READ_CHANGE_FEED);
  }

  /** Reads an option that is false unless it is given. */
  public static boolean flag(CaseInsensitiveStringMap options, String key) {
    return Names.parse("value of " + key, options.getOrDefault(key, "false"), Flag.class)
        == Flag.TRUE;
  }

  /** Returns the options without those that identify the table. */
  public static CaseInsensitiveStringMap withoutTarget(Map<String, String> options) {
    Map<String, String> rest = new HashMap<>(asGiven(options));
    rest.keySet().removeIf(TableOptions::isTarget);
    return new CaseInsensitiveStringMap(rest);
  }

  /** Those of a write's options that are table properties. */
  public static Map<String, String> properties(Map<String, String> options) {
    Map<String, String> properties = new HashMap<>(asGiven(options));
    properties.keySet().removeIf(key -> !isProperty(key));
    return properties;
  }

  private static Map<String, String> asGiven(Map<String, String> options) {
    return options instanceof CaseInsensitiveStringMap map ? map.asCaseSensitiveMap() : options;
  }

  private static boolean isProperty(String key) {
    return TableProperties.isKey(key) || IgnoredProperties.includes(key);
  }

  private static boolean isTarget(String key) {
    return Stream.of(PATH, TABLE_NAME, DATABASE).anyMatch(key::equalsIgnoreCase);
  }

  private static boolean isInternal(String key) {
    // Spark passes clusterBy to a format in an internal option, which only a batch write takes.
    return key.startsWith(INTERNAL_PREFIX) && !key.equalsIgnoreCase(SparkNames.CLUSTER_BY_OPTION);
  }

  private static boolean isOfNewTable(String key) {
    return isProperty(key)
        || key.equalsIgnoreCase(SparkNames.CLUSTER_BY_OPTION)
        || key.equalsIgnoreCase(PATH)
        || CarbonDataNames.isStagingOption(key);
  }

  private static CarbyneException refusal(Use use, String key) {
    List<String> known = new ArrayList<>(use.options);
    if (use == Use.WRITE) {
      known.addAll(TableProperties.OURS);
    }
    return advice(use, key)
        .map(advice -> CarbyneException.invalid("%s has no option %s. %s", use.method, key, advice))
        .orElseGet(() -> Names.unknown("option of " + use.method + " named", key, known));
  }

  private static Optional<String> advice(Use use, String key) {
    if (isTarget(key)) {
      return Optional.of("The table is already named, so remove it.");
    } else if (key.equalsIgnoreCase(SparkNames.CLUSTER_BY_OPTION)) {
      return Optional.of("In place of clusterBy, create or alter the table with CLUSTER BY.");
    } else if (key.equalsIgnoreCase("readChangeData")) {
      return Optional.of("Its name here is readChangeFeed.");
    } else if (use == Use.READ && Use.READ_CHANGES.takes(key)) {
      return Optional.of(
          Use.READ_STREAM.takes(key)
              ? "Set readChangeFeed too, or use readStream."
              : "Set readChangeFeed too.");
    } else if (use == Use.WRITE_STREAM && (Use.WRITE.takes(key) || isProperty(key))) {
      return Optional.of("Create or alter the table first, or write in foreachBatch.");
    }
    return Stream.of(Use.values())
        .filter(other -> other.takes(key))
        .findFirst()
        .map(other -> "It is an option of %s, so remove it here.".formatted(other.method));
  }
}
