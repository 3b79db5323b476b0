package io.carbyne.spark.load;

import io.carbyne.core.csv.BadRecord;
import io.carbyne.core.csv.BadRecordAction;
import io.carbyne.core.csv.BadRecordWriter;
import io.carbyne.core.load.BadRecords;
import io.carbyne.core.load.LoadOptions;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.type.Schema;
import io.carbyne.spark.data.SparkTypes;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF5;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * Turns a stream's raw records into rows, and applies BAD_RECORDS_ACTION to those that do not fit.
 */
public record StreamedRecords(Schema columns, BadRecords badRecords) {
  private static final LoadOptions JSON =
      new LoadOptions(List.of(Map.entry("FORMAT", "json")), name -> Optional.empty());
  private static final String FILE = "__carbyne_file";
  private static final String UNPARSED = "__carbyne_unparsed";

  /** Rows from a column {@code value} of CSV or JSON records. */
  public Dataset<Row> fromMessages(Dataset<Row> messages, LoadOptions options) {
    boolean fromKafka =
        List.of(messages.columns()).containsAll(List.of("topic", "partition", "offset"));
    ZoneId zone =
        DateTimeUtils.getZoneId(
            messages.sparkSession().sessionState().conf().sessionLocalTimeZone());
    MessageParser parser =
        new MessageParser(columns, options, zone, badRecords.action() == BadRecordAction.FORCE);
    Column bytes = functions.col("value").cast(DataTypes.BinaryType);
    Column call = ExpressionUtils.column(parser.call(UnresolvedAttribute.quoted("value")));
    Dataset<Row> parsed = messages.withColumn("value", bytes).withColumn("parsed", call);

    Column forcible = functions.col("parsed.cells").isNotNull();
    List<Column> cells =
        columns.fields().stream()
            .map(field -> functions.col("parsed.cells").getField(field.name()))
            .toList();
    Column place =
        fromKafka
            ? functions.format_string(
                "Topic %s, partition %d, offset %d",
                functions.col("topic"), functions.col("partition"), functions.col("offset"))
            : List.of(messages.columns()).contains(FILE)
                ? functions.col(FILE)
                : functions.lit("The stream");
    return sift(
        parsed,
        cells,
        functions.col("parsed.reason"),
        forcible,
        place,
        fromKafka ? functions.col("offset") : functions.lit(0L),
        functions.col("value").cast(DataTypes.StringType));
  }

  /**
   * Rows from files of one JSON object a line. Spark's parser would give nulls for keys that do not
   * match.
   */
  public Dataset<Row> fromJsonLines(org.apache.spark.sql.streaming.DataStreamReader reader) {
    Dataset<Row> lines =
        reader
            .format("text")
            .load()
            .select(functions.col("value"), functions.col("_metadata.file_path").as(FILE));
    return fromMessages(lines.filter(functions.trim(functions.col("value")).notEqual("")), JSON);
  }

  /** Rows from Spark's own source of CSV files. */
  public Dataset<Row> fromCsvFiles(org.apache.spark.sql.streaming.DataStreamReader reader) {
    Dataset<Row> parsed =
        reader
            .schema(SparkTypes.inQueries(columns).add(UNPARSED, DataTypes.StringType))
            .option("mode", "PERMISSIVE")
            .option("columnNameOfCorruptRecord", UNPARSED)
            .load();
    List<Column> cells =
        columns.fields().stream()
            .map(field -> functions.col(QuotingUtils.quoteIdentifier(field.name())))
            .toList();
    Column reason =
        functions.when(functions.col(UNPARSED).isNotNull(), "It does not fit the columns.");
    Column forcible = cells.stream().map(Column::isNotNull).reduce(Column::or).orElseThrow();
    return sift(
        parsed,
        cells,
        reason,
        forcible,
        functions.col("_metadata.file_path"),
        functions.lit(0L),
        functions.col(UNPARSED));
  }

  private Dataset<Row> sift(
      Dataset<Row> parsed,
      List<Column> cells,
      Column reason,
      Column forcible,
      Column place,
      Column offset,
      Column text) {
    Column verdict =
        functions
            .udf(new Verdict(badRecords), DataTypes.BooleanType)
            .asNondeterministic()
            .apply(reason, forcible, place, offset, text);
    return parsed
        .filter(functions.when(reason.isNull(), true).otherwise(verdict))
        .select(
            IntStream.range(0, cells.size())
                .mapToObj(i -> cells.get(i).as(columns.fields().get(i).name()))
                .toArray(Column[]::new));
  }

  /** Whether to keep a bad record's row. */
  private static final class Verdict
      implements UDF5<String, Boolean, String, Long, String, Boolean> {
    private static final long serialVersionUID = 1;

    private final BadRecords badRecords;
    private transient @Nullable BadRecordWriter redirected;

    Verdict(BadRecords badRecords) {
      this.badRecords = badRecords;
    }

    @Override
    public Boolean call(
        String reason, Boolean forcible, String place, Long offset, @Nullable String text) {
      BadRecordAction action = badRecords.action();
      if (action == BadRecordAction.FAIL || (action == BadRecordAction.FORCE && !forcible)) {
        throw new CarbyneException(
            ErrorCode.BAD_RECORD,
            "%s has a bad record, '%.200s'. %s To go past such records, set BAD_RECORDS_ACTION to %sIGNORE or REDIRECT."
                .formatted(place, Objects.toString(text, ""), reason, forcible ? "FORCE, " : ""));
      } else if (action == BadRecordAction.REDIRECT) {
        writer().accept(new BadRecord(place, offset, List.of(Objects.toString(text, "")), reason));
      }
      return action == BadRecordAction.FORCE;
    }

    private BadRecordWriter writer() {
      if (redirected == null) {
        TaskContext task = TaskContext.get();
        String batch = badRecords.loadId() + "-" + task.getLocalProperty("streaming.sql.batchId");
        BadRecordWriter opened =
            new BadRecords(badRecords.action(), badRecords.folder(), batch)
                .openWriter(task.partitionId());
        task.addTaskCompletionListener((TaskCompletionListener) finished -> opened.close());
        redirected = opened;
      }
      return redirected;
    }
  }
}
