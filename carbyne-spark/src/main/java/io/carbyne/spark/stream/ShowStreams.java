package io.carbyne.spark.stream;

import io.carbyne.core.connect.DroppedTables;
import io.carbyne.core.connect.TableStreams;
import io.carbyne.core.meta.StreamMark;
import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.command.Statement;
import io.carbyne.spark.table.SparkTable;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * SHOW STREAMS, which lists the streams that this application started or, for a table, all that the
 * table records.
 */
public record ShowStreams(Streams streams, Optional<List<String>> sink) implements Statement {
  @Override
  public StructType columns() {
    return new StructType()
        .add("name", DataTypes.StringType)
        .add("state", DataTypes.StringType)
        .add("source", DataTypes.StringType)
        .add("sink", DataTypes.StringType)
        .add("rows", DataTypes.LongType)
        .add("lag", DataTypes.LongType)
        .add("last_error", DataTypes.StringType);
  }

  @Override
  public List<Row> run(SparkSession spark) {
    if (sink.isEmpty()) {
      return streams.all().stream()
          .map(
              stream ->
                  row(
                      stream,
                      DroppedTables.isLive(stream.table().storage())
                          ? stream.table().snapshot().streams().get(stream.lease().name())
                          : null))
          .toList();
    }
    SparkTable table = TableName.require(spark, sink.get());
    List<RunningStream> here = streams.into(table.source().table());
    return TableStreams.in(table.source().snapshot()).stream()
        .map(
            mark ->
                here.stream()
                    .filter(stream -> mark.name().equals(stream.lease().name()))
                    .findAny()
                    .map(stream -> row(stream, mark))
                    .orElseGet(
                        () ->
                            RowFactory.create(
                                mark.name(),
                                "NOT HERE",
                                mark.source(),
                                table.name(),
                                mark.rows(),
                                null,
                                null)))
        .toList();
  }

  private static Row row(RunningStream stream, @Nullable StreamMark mark) {
    String state = stream.isRunning() ? "RUNNING" : stream.error() == null ? "STOPPED" : "FAILED";
    return RowFactory.create(
        stream.lease().name(),
        state,
        mark == null ? null : mark.source(),
        stream.sink(),
        mark == null ? null : mark.rows(),
        stream.lag(),
        stream.error());
  }
}
