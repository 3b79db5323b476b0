package io.carbyne.spark.options;

import static io.carbyne.spark.options.TableOptions.LABEL;
import static io.carbyne.spark.options.TableOptions.MERGE_SCHEMA;
import static io.carbyne.spark.options.TableOptions.OVERWRITE_SCHEMA;
import static io.carbyne.spark.options.TableOptions.PARTITION_COLUMNS;
import static io.carbyne.spark.options.TableOptions.PARTITION_OVERWRITE_MODE;
import static io.carbyne.spark.options.TableOptions.PATH;
import static io.carbyne.spark.options.TableOptions.REPLACE_WHERE;
import static io.carbyne.spark.options.TableOptions.TXN_APP_ID;
import static io.carbyne.spark.options.TableOptions.TXN_VERSION;

import io.carbyne.core.meta.Names;
import io.carbyne.core.meta.OverwriteMode;
import io.carbyne.core.meta.RetryKey;
import io.carbyne.format.CarbyneException;
import io.carbyne.spark.catalyst.shim.Sessions;
import io.carbyne.spark.catalyst.shim.SparkNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The validated options of a batch write. */
public final class WriteOptions {
  private final CaseInsensitiveStringMap options;

  public WriteOptions(Map<String, String> given) {
    TableOptions.check(TableOptions.Use.WRITE, given);
    options =
        given instanceof CaseInsensitiveStringMap map ? map : new CaseInsensitiveStringMap(given);
    if (options.containsKey(TXN_APP_ID) != options.containsKey(TXN_VERSION)) {
      throw CarbyneException.invalid(
          "%s and %s work only together. Give both.", TXN_APP_ID, TXN_VERSION);
    }
    refuseTogether(replaceWhere().isPresent(), REPLACE_WHERE, isDynamic(), "a dynamic overwrite");
    refuseTogether(overwritesSchema(), OVERWRITE_SCHEMA, keepsTable(), "keeping rows or columns");
  }

  private static void refuseTogether(boolean given, String option, boolean other, String what) {
    if (given && other) {
      throw CarbyneException.invalid("%s cannot go with %s. Choose one.", option, what);
    }
  }

  /** The condition, in SQL, of the rows that an overwrite replaces. */
  public Optional<String> replaceWhere() {
    return Optional.ofNullable(options.get(REPLACE_WHERE));
  }

  /** The mode that the option asks for, if it is given. */
  public Optional<OverwriteMode> modeOption() {
    return Optional.ofNullable(options.get(PARTITION_OVERWRITE_MODE)).map(WriteOptions::parseMode);
  }

  /** Whether the option itself asks for a dynamic overwrite. */
  public boolean isDynamic() {
    return modeOption().equals(Optional.of(OverwriteMode.DYNAMIC));
  }

  /** Whether no option says what an overwrite replaces. */
  public boolean leavesModeToSession() {
    return modeOption().isEmpty() && replaceWhere().isEmpty() && !overwritesSchema();
  }

  /**
   * Returns this write's overwrite mode. The session's mode counts only if the user has set it
   * explicitly.
   */
  public OverwriteMode overwriteMode() {
    return OverwriteMode.of(
        modeOption(),
        Sessions.setting("spark.sql.sources.partitionOverwriteMode").map(WriteOptions::parseMode));
  }

  private static OverwriteMode parseMode(String text) {
    return Names.parse(PARTITION_OVERWRITE_MODE, text, OverwriteMode.class);
  }

  public boolean mergesSchema() {
    return TableOptions.flag(options, MERGE_SCHEMA);
  }

  public boolean overwritesSchema() {
    return TableOptions.flag(options, OVERWRITE_SCHEMA);
  }

  /** Whether the options ask an overwrite to keep some of the table's rows, or its columns. */
  public boolean keepsTable() {
    return replaceWhere().isPresent() || isDynamic() || mergesSchema();
  }

  public List<RetryKey> retryKeys() {
    List<RetryKey> keys = new ArrayList<>();
    Optional.ofNullable(options.get(LABEL)).map(RetryKey.Label::new).ifPresent(keys::add);
    Optional.ofNullable(options.get(TXN_APP_ID))
        .map(application -> new RetryKey.AppVersion(application, transactionVersion()))
        .ifPresent(keys::add);
    return keys;
  }

  private long transactionVersion() {
    String version = options.getOrDefault(TXN_VERSION, "").strip();
    if (!version.matches("[0-9]{1,18}")) {
      throw CarbyneException.invalid(
          "%s cannot be '%s'. Give a whole number that grows with each write.",
          TXN_VERSION, version);
    }
    return Long.parseLong(version);
  }

  public Optional<String> path() {
    return Optional.ofNullable(options.get(PATH));
  }

  /** The partitions that {@code partitionBy} or the option names, and any {@code clusterBy}. */
  public List<Transform> partitions() {
    List<String> names =
        Optional.ofNullable(options.get(SparkNames.PARTITION_BY_OPTION))
            .map(SparkNames::partitionColumns)
            .orElseGet(() -> List.of(options.getOrDefault(PARTITION_COLUMNS, "").split(",", -1)));
    return Stream.concat(
            names.stream()
                .filter(name -> !name.isBlank())
                .map(name -> Expressions.identity(SparkNames.quote(name.strip()))),
            Stream.ofNullable(options.get(SparkNames.CLUSTER_BY_OPTION))
                .map(SparkNames::partitionColumns)
                .map(SparkNames::clusterBy))
        .toList();
  }

  public Map<String, String> properties() {
    return TableOptions.properties(options);
  }
}
