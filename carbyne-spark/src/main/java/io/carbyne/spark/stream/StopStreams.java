package io.carbyne.spark.stream;

import io.carbyne.core.connect.TableHandle;
import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.command.Statement;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** STOP STREAMS. Streams in other processes stop at their next batch. */
public record StopStreams(Streams streams, List<String> sink) implements Statement {

  @Override
  public List<Row> run(SparkSession spark) {
    TableHandle table = TableName.require(spark, sink).source().table();
    streams.into(table).forEach(RunningStream::stop);
    table.streams().stopAll();
    return List.of();
  }
}
