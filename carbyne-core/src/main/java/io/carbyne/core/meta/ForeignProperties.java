package io.carbyne.core.meta;

import io.carbyne.format.CarbyneException;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The properties of other table formats, and the settings of engines and file systems. They have a
 * dot in their names, as a user's own do, but whoever sets one expects an effect.
 */
final class ForeignProperties {
  private record Rule(Pattern keys, String advice) {
    Rule(String keys, String advice) {
      this(Pattern.compile(keys, Pattern.CASE_INSENSITIVE), advice);
    }
  }

  /** The first rule that matches applies. */
  private static final List<Rule> RULES =
      List.of(
          new Rule(
              "delta\\.appendOnly",
              "Carbyne has no append-only tables. Remove it; RESTORE undoes a wrong change within RETAIN_HOURS."),
          new Rule(
              "delta\\..*RetentionDuration|history\\.expire\\..*|gc\\.enabled",
              "Use RETAIN_HOURS, and run CLEAN FILES."),
          new Rule(
              "delta\\.targetFileSize|write\\.target-file-size-bytes",
              "Use TABLE_BLOCKSIZE, in MB."),
          new Rule(
              "write\\.parquet\\.row-group-size-bytes|parquet\\.block\\.size",
              "Use TABLE_BLOCKLET_SIZE, in MB."),
          new Rule("delta\\.autoOptimize.*", "Use 'MAINTENANCE'='auto'."),
          new Rule(
              "delta\\.enableChangeDataFeed",
              "Remove it: readChangeFeed and table_changes read every table's changes."),
          new Rule("(write\\.)?(parquet|orc)\\.bloom.*", "Use CREATE INDEX ... AS 'bloomfilter'."),
          new Rule(
              "skip\\.(header|footer)\\.line\\.count|serialization\\.(null\\.format|encoding)",
              "Describe the files in the OPTIONS of LOAD DATA, which finds a header by itself."),
          new Rule("sequence\\.field(\\..*)?", "Use SEQUENCE_COLUMN."),
          new Rule(
              "partial-update\\..*|fields\\..*\\.(sequence-group|aggregate-function)",
              "Use ON_DUPLICATE_KEY and SEQUENCE_COLUMN."),
          new Rule("write\\.distribution-mode", "Use SORT_COLUMNS and SORT_SCOPE."),
          new Rule(
              "(fs|dfs|hadoop|spark)\\..*",
              "Set it on the engine, since a table must not store settings or keys."),
          new Rule(
              "carbon\\..*",
              "Use the table property of the same meaning, or SET it for a session."),
          new Rule(
              String.join(
                  "|",
                  "(delta|iceberg|hoodie|parquet|orc|avro|compatibility|encryption)\\..*",
                  "write\\.(format|parquet|avro|orc|metadata|manifest|manifest-lists|delete|update|merge|upsert"
                      + "|object-storage|folder-storage|location-provider|data|wap|summary|spark)\\..*",
                  "read\\.(split|parquet|orc)\\..*",
                  "read\\..*-planning-mode",
                  "commit\\.(retry|status-check|manifest|manifest-merge)\\..*",
                  "schema\\.name-mapping\\..*",
                  "engine\\.hive\\..*"),
              "Remove it. Carbyne chooses its own formats, encodings and commit retries."));

  private ForeignProperties() {}

  static void refuse(String key) {
    for (Rule rule : RULES) {
      if (rule.keys.matcher(key.strip()).matches()) {
        throw CarbyneException.invalid(
            "%s is not a property of Carbyne's tables, and would have no effect. %s",
            key, rule.advice);
      }
    }
  }
}
