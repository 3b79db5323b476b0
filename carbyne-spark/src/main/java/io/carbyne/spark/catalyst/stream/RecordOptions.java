package io.carbyne.spark.catalyst.stream;

import io.carbyne.core.meta.Names;
import io.carbyne.core.meta.TableProperties;
import io.carbyne.format.CarbyneException;
import io.carbyne.load.LoadOptions;
import io.carbyne.spark.carbondata.LoadSettings;
import io.carbyne.spark.catalyst.shim.Scala;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** Converts the properties that describe a source's record format to load options. */
final class RecordOptions {
  /** Maps the option names of Spark's CSV reader to the load's names, where they differ. */
  private static final Map<String, String> SPARK_NAMES =
      Map.of(
          "SEP", "DELIMITER",
          "QUOTE", "QUOTECHAR",
          "ESCAPE", "ESCAPECHAR",
          "COMMENT", "COMMENTCHAR",
          "CHARSET", "ENCODING",
          "NULLVALUE", "SERIALIZATION_NULL_FORMAT");

  /**
   * These options describe a load's segment rather than its records, so a source does not accept
   * them.
   */
  private static final Set<String> OF_ONE_LOAD =
      Set.of("LABEL", TableProperties.SORT_SCOPE, TableProperties.GLOBAL_SORT_PARTITIONS);

  private RecordOptions() {}

  static boolean isLoadFormat(String format) {
    return Stream.of(LoadOptions.Format.values())
        .map(Enum::name)
        .anyMatch(format::equalsIgnoreCase);
  }

  /**
   * Returns the load options for a source of files.
   *
   * @param sparkDefaults whether to keep the defaults of Spark's CSV reader, for a stream that
   *     began with that reader
   */
  static LoadOptions ofFiles(
      SparkSession spark, String format, Map<String, String> properties, boolean sparkDefaults) {
    List<String> valid = new ArrayList<>(names());
    valid.addAll(FolderOptions.choosingNames());
    Map<String, String> options =
        Names.valuesByName(
            "option",
            List.copyOf(properties.entrySet()),
            name ->
                Names.among(
                    "option of a source of files",
                    SPARK_NAMES.getOrDefault(name.toUpperCase(Locale.ROOT), name),
                    valid));
    if (sparkDefaults) {
      options.putIfAbsent("HEADER", "false");
      options.putIfAbsent("ESCAPECHAR", "\\");
    }
    return parse(format, options, name -> sessionDefault(spark, name));
  }

  /**
   * Removes the options for parsing messages from the properties and returns them. The connector's
   * options remain.
   */
  static LoadOptions takeOfMessages(
      SparkSession spark, String format, Map<String, String> properties) {
    Map<String, String> options = new HashMap<>();
    for (String name : names()) {
      Optional.ofNullable(properties.remove(name)).ifPresent(value -> options.put(name, value));
    }
    if (options.containsKey("ENCODING") || Boolean.parseBoolean(options.get("HEADER"))) {
      throw CarbyneException.invalid(
          "Messages are in UTF-8 and have no header. Remove ENCODING and HEADER from the source; FILEHEADER can name the fields.");
    }
    return parse(
        format,
        options,
        name ->
            name.equals("ENCODING") || name.equals("HEADER")
                ? Optional.empty()
                : sessionDefault(spark, name));
  }

  private static List<String> names() {
    return LoadOptions.NAMES.stream()
        .filter(name -> !name.equals("FORMAT") && !OF_ONE_LOAD.contains(name))
        .toList();
  }

  private static LoadOptions parse(
      String format, Map<String, String> options, Function<String, Optional<String>> defaults) {
    options.put("FORMAT", format);
    return new LoadOptions(List.copyOf(options.entrySet()), defaults);
  }

  private static Optional<String> sessionDefault(SparkSession spark, String option) {
    return LoadSettings.defaultOf(option, key -> Scala.optional(spark.conf().getOption(key)));
  }
}
