package io.carbyne.spark.stream;

import io.carbyne.core.Names;
import io.carbyne.core.csv.CsvOptions;
import io.carbyne.core.definition.SourceProperties;
import io.carbyne.core.load.LoadOptions;
import io.carbyne.format.CarbyneException;
import io.carbyne.spark.data.SparkTypes;
import io.carbyne.spark.load.StreamedRecords;
import io.carbyne.spark.table.Locations;
import io.carbyne.spark.table.SparkTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamReader;

/** Opens the stream that a source table describes. */
record SourceTable(SparkSession spark, SparkTable table, Secrets secrets) {
  static final List<String> BAD_RECORD_OPTIONS = List.of("BAD_RECORDS_ACTION", "BAD_RECORD_PATH");

  /**
   * After each poll Spark seeks, which throws away the rest of what was fetched. With Kafka's 500,
   * small records would each be fetched many times. The bytes of a fetch still bound the memory.
   */
  private static final String RECORDS_PER_POLL = "100000";

  private enum RecordFormat {
    CSV,
    JSON
  }

  /** The overrides are the stream's own options for bad records. */
  Dataset<Row> open(Map<String, String> overrides) {
    Map<String, String> properties = SourceProperties.of(table.definition().properties());
    properties.putAll(overrides);
    String format =
        Optional.ofNullable(properties.remove("format"))
            .orElseThrow(
                () ->
                    CarbyneException.invalid(
                        "The source %s has no format. Set its property 'format', as in 'kafka'.",
                        table.name()))
            .strip()
            .toLowerCase(Locale.ROOT);
    String records = properties.remove("record_format");
    boolean ofMessages = records != null || format.equals("kafka") || format.equals("socket");

    List<Map.Entry<String, String>> ours = new ArrayList<>();
    for (String name :
        Stream.concat(
                BAD_RECORD_OPTIONS.stream(),
                ofMessages ? CsvOptions.NAMES.stream() : Stream.empty())
            .toList()) {
      Optional.ofNullable(properties.remove(name))
          .ifPresent(value -> ours.add(Map.entry(name, value)));
    }
    LoadOptions options = new LoadOptions(ours, name -> Optional.empty());
    StreamedRecords rows =
        new StreamedRecords(table.definition().schema(), options.badRecords(Locations::resolve));

    if (format.equals("kafka")) {
      properties.putIfAbsent("kafka.max.poll.records", RECORDS_PER_POLL);
    }
    properties.replaceAll((key, value) -> secrets.fillIn(value));
    DataStreamReader reader = spark.readStream().format(format).options(properties);
    if (ofMessages) {
      boolean isJson =
          records != null
              && Names.parse("record_format", records, RecordFormat.class) == RecordFormat.JSON;
      return rows.fromMessages(
          reader.load(), isJson ? options.forFiles(List.of(".json")) : csvOptions(options));
    }
    return switch (format) {
      case "csv" -> rows.fromCsvFiles(reader);
      case "json" -> rows.fromJsonLines(reader);
      default -> reader.schema(SparkTypes.inQueries(table.definition().schema())).load();
    };
  }

  private LoadOptions csvOptions(LoadOptions options) {
    if (options.values().containsKey("ENCODING")
        || Boolean.parseBoolean(options.values().get("HEADER"))) {
      throw CarbyneException.invalid(
          "Messages are in UTF-8 and have no header. Remove ENCODING and HEADER from %s; FILEHEADER can name the fields.",
          table.name());
    }
    return options;
  }
}
