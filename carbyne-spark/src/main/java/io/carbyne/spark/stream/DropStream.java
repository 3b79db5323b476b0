package io.carbyne.spark.stream;

import io.carbyne.core.connect.DroppedTables;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.connect.TableStreams;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.command.Statement;
import io.carbyne.spark.table.SparkTable;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** DROP STREAM, which stops a stream and forgets its checkpoint. */
public record DropStream(
    Streams streams, String name, boolean ifExists, Optional<List<String>> sink)
    implements Statement {

  @Override
  public List<Row> run(SparkSession spark) {
    String stream = TableStreams.canonicalName(name);
    Optional<TableHandle> named =
        sink.map(parts -> TableName.require(spark, parts).source().table());
    Optional<RunningStream> here =
        named.map(streams::into).orElseGet(streams::all).stream()
            .filter(running -> stream.equals(running.lease().name()))
            .findAny();
    here.ifPresent(
        running -> {
          running.stop();
          streams.remove(stream);
        });
    boolean known =
        named
            .or(() -> here.map(RunningStream::table))
            .or(() -> inCurrentDatabase(spark, stream))
            .filter(table -> DroppedTables.isLive(table.storage()))
            .filter(table -> table.streams().drop(stream))
            .isPresent();
    if (!known && here.isEmpty() && !ifExists) {
      throw new CarbyneException(
          ErrorCode.NOT_FOUND,
          "There is no stream %s. If its table is in another database, add ON TABLE."
              .formatted(stream));
    }
    return List.of();
  }

  private static Optional<TableHandle> inCurrentDatabase(SparkSession spark, String stream) {
    List<SparkTable> sinks =
        TableName.readableBeside(spark, List.of(stream)).stream()
            .filter(table -> table.source().snapshot().streams().containsKey(stream))
            .toList();
    if (sinks.size() > 1) {
      throw CarbyneException.invalid(
          "The tables %s each have a stream %s. Choose one with ON TABLE.", sinks, stream);
    }
    return sinks.stream().findAny().map(table -> table.source().table());
  }
}
