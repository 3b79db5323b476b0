package io.carbyne.hive;

import io.carbyne.core.meta.TableProperties;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.serde.serdeConstants;
import org.jspecify.annotations.Nullable;

/**
 * Refuses the clauses of a Hive table definition that describe the table's rows. Only the table's
 * log decides that, so such a clause would either do nothing or mislead Hive's planner.
 */
final class IgnoredClauses {
  /**
   * Matches the properties that ask to change a read. Other keys are Hive's own, or a user's notes.
   */
  private static final Pattern READ_OPTION =
      Pattern.compile(
          "(?i)(carbyne|carbon|delta|iceberg)\\..*|(version|timestamp)AsOf|skip\\.(header|footer)\\.line\\.count");

  private IgnoredClauses() {}

  static void refuseInCreate(Table table, Configuration settings) throws MetaException {
    refuseProperties(table);
    StorageDescriptor stored = table.getSd();
    if (stored.getBucketColsSize() > 0
        || (stored.isSetSkewedInfo() && stored.getSkewedInfo().getSkewedColNamesSize() > 0)) {
      throw new MetaException(
          "A Carbyne table has none of Hive's buckets or skewed folders. Leave out CLUSTERED BY and SKEWED BY.");
    }
    if (stored.getColsSize() > 0) {
      requireOwnColumns(stored, settings);
    }
  }

  static void refuseProperties(Table table) throws MetaException {
    for (String key : keys(table.getParameters())) {
      if (READ_OPTION.matcher(key).matches()
          || TableProperties.OURS.contains(key.toUpperCase(Locale.ROOT))) {
        throw refusal(key, "TBLPROPERTIES");
      }
    }
    for (String key : keys(table.getSd().getSerdeInfo().getParameters())) {
      // Hive sets this property on every table.
      if (!key.equals(serdeConstants.SERIALIZATION_FORMAT)) {
        throw refusal(key, "SERDEPROPERTIES");
      }
    }
  }

  private static Iterable<String> keys(@Nullable Map<String, String> properties) {
    return properties == null ? List.of() : properties.keySet();
  }

  private static MetaException refusal(String key, String clause) {
    return new MetaException(
        "Hive reads all of a Carbyne table's newest version, and cannot honour '%s'. Remove it from %s. Set a table's properties, or read an older version, with Spark."
            .formatted(key, clause));
  }

  /** Allows a column list only if it matches the table's. SHOW CREATE TABLE prints such a list. */
  private static void requireOwnColumns(StorageDescriptor stored, Configuration settings)
      throws MetaException {
    HiveTypes types = HiveTypes.of(settings);
    List<String> own =
        PinnedSnapshot.ofQuery(settings, stored.getLocation())
            .definition()
            .schema()
            .fields()
            .stream()
            .map(field -> column(field.name(), types.of(field).getTypeName()))
            .toList();
    List<String> given =
        stored.getCols().stream().map(field -> column(field.getName(), field.getType())).toList();
    if (!given.equals(own)) {
      throw new MetaException(
          "The table at %s has the columns %s, and not %s. Leave out the list of columns."
              .formatted(stored.getLocation(), own, given));
    }
  }

  private static String column(String name, String type) {
    return (name + " " + type).toLowerCase(Locale.ROOT);
  }
}
