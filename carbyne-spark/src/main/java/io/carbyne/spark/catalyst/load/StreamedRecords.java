package io.carbyne.spark.catalyst.load;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.type.Schema;
import io.carbyne.load.BadRecords;
import io.carbyne.load.LoadOptions;
import io.carbyne.load.source.BadRecord;
import io.carbyne.load.source.BadRecordAction;
import io.carbyne.load.source.BadRecordWriter;
import io.carbyne.spark.table.Locations;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF5;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * Turns a stream's messages into rows, and applies BAD_RECORDS_ACTION to those that do not fit.
 *
 * @param source the position of the messages' source among the stream's sources
 */
public record StreamedRecords(Schema columns, LoadOptions options, int source) {
  /** Parses rows from the column {@code value}, which holds CSV or JSON records. */
  public Dataset<Row> fromMessages(Dataset<Row> messages) {
    BadRecords badRecords = options.badRecords(Locations::resolve);
    ZoneId zone =
        DateTimeUtils.getZoneId(
            messages.sparkSession().sessionState().conf().sessionLocalTimeZone());
    boolean fromKafka =
        List.of(messages.columns()).containsAll(List.of("topic", "partition", "offset"));
    MessageParser parser =
        new MessageParser(columns, options, zone, badRecords.action() == BadRecordAction.FORCE);
    Column bytes = functions.col("value").cast(DataTypes.BinaryType);
    Column call = ExpressionUtils.column(parser.call(UnresolvedAttribute.quoted("value")));
    Dataset<Row> parsed = messages.withColumn("value", bytes).withColumn("parsed", call);

    Column cells = functions.col("parsed.cells");
    Column place =
        fromKafka
            ? functions.format_string(
                "Topic %s, partition %d, offset %d",
                functions.col("topic"), functions.col("partition"), functions.col("offset"))
            : functions.lit("The stream");
    Column reason = functions.col("parsed.reason");
    Column offset = fromKafka ? functions.col("offset") : functions.lit(0L);
    Column text = functions.col("value").cast(DataTypes.StringType);
    Column verdict =
        functions
            .udf(new Verdict(badRecords, source), DataTypes.BooleanType)
            .asNondeterministic()
            .apply(reason, cells.isNotNull(), place, offset, text);
    return parsed
        .filter(functions.when(reason.isNull(), true).otherwise(verdict))
        .select(
            columns.fields().stream()
                .map(field -> cells.getField(field.name()).as(field.name()))
                .toArray(Column[]::new));
  }

  /** Applies the bad-record action to one bad record, and returns whether to keep its row. */
  private static final class Verdict
      implements UDF5<String, Boolean, String, Long, String, Boolean> {
    private static final long serialVersionUID = 1;

    private final BadRecords badRecords;
    private final int source;
    private transient @Nullable BadRecordWriter redirected;

    Verdict(BadRecords badRecords, int source) {
      this.source = source;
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
      } else if (badRecords.folder() != null) {
        writer().accept(new BadRecord(place, offset, List.of(Objects.toString(text, "")), reason));
      }
      return action == BadRecordAction.FORCE;
    }

    private BadRecordWriter writer() {
      if (redirected == null) {
        TaskContext task = TaskContext.get();
        // A batch that runs again gives its files the same names, and so replaces them.
        String batch =
            "%s-%s-%s"
                .formatted(
                    task.getLocalProperty("sql.streaming.queryId"),
                    task.getLocalProperty("streaming.sql.batchId"),
                    source);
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
