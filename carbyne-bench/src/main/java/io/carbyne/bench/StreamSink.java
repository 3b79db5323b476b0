package io.carbyne.bench;

import io.carbyne.cli.race.Folder;
import io.carbyne.spark.catalyst.shim.Scala;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** One store's table of calls, fed from a topic in the way that its own manual gives. */
record StreamSink(Store store, SparkSession spark, Path folder, String name) {
  /** The folder of what no later run needs. */
  static final String SCRATCH = "scratch";

  static final String COLUMNS = "id bigint, caller string, cell int, seconds int, app string";

  /**
   * What to read.
   *
   * @param json whether the records are JSON, and not CSV
   * @param interval between batches, or null to stop once the topic has been read
   */
  record Feed(
      String broker, String topic, boolean json, long batchRecords, @Nullable String interval) {
    Map<String, String> options() {
      return Map.of(
          "kafka.bootstrap.servers",
          broker,
          "subscribe",
          topic,
          "startingOffsets",
          "earliest",
          // Carbyne's default, which speeds Spark's source up for the peers just as much.
          "kafka.max.poll.records",
          "100000",
          "maxOffsetsPerTrigger",
          Long.toString(batchRecords));
    }
  }

  static String record(long id, boolean json) {
    long hash = new SplittableRandom(id).nextLong(Long.MAX_VALUE);
    String caller = "0755" + hash % 1_000_000;
    long cell = hash / 7 % 2000;
    long seconds = hash / 11 % 3600;
    String app = "app-" + hash / 13 % 40;
    return json
        ? "{\"id\":"
            + id
            + ",\"caller\":\""
            + caller
            + "\",\"cell\":"
            + cell
            + ",\"seconds\":"
            + seconds
            + ",\"app\":\""
            + app
            + "\"}"
        : id + "," + caller + "," + cell + "," + seconds + "," + app;
  }

  StreamSink into(String otherName) {
    return new StreamSink(store, spark, folder, otherName);
  }

  private String table() {
    return store == Store.ICEBERG ? "iceberg.streams." + name : store + "_" + name;
  }

  /** Delta's catalog is in memory, so it must be told where a table of an earlier run lies. */
  void reopen() {
    SparkSession.setActiveSession(spark);
    String place =
        store == Store.DELTA
            ? " LOCATION '%s'".formatted(folder.resolve(table()).toString().replace("'", "\\'"))
            : "";
    spark.sql(
        "CREATE TABLE IF NOT EXISTS %s (%s) USING %s%s".formatted(table(), COLUMNS, store, place));
  }

  static void requireSame(List<StreamSink> sinks, String query) {
    List<List<Row>> answers =
        sinks.stream().map(sink -> sink.query(query, true)).distinct().toList();
    if (answers.size() > 1) {
      throw new IllegalStateException("The stores disagree: " + answers);
    }
  }

  /** Streams into a new table, and gives what stops the stream. */
  AutoCloseable start(Feed feed) throws TimeoutException {
    SparkSession.setActiveSession(spark);
    spark.sql("DROP TABLE IF EXISTS " + table());
    new Folder(folder.resolve(table())).delete();
    if (store == Store.DELTA) {
      org.apache.spark.sql.delta.DeltaLog.clearCache();
    }
    reopen();
    if (store == Store.CARBYNE) {
      String options =
          feed.options().entrySet().stream()
              .map(option -> ", '%s'='%s'".formatted(option.getKey(), option.getValue()))
              .collect(Collectors.joining());
      spark.sql(
          "CREATE OR REPLACE TABLE topic (%s) TBLPROPERTIES ('streaming'='source', 'format'='kafka', 'record_format'='%s'%s)"
              .formatted(COLUMNS, feed.json ? "json" : "csv", options));
      spark.sql(
          "CREATE STREAM calls ON TABLE %s STMPROPERTIES (%s) AS SELECT * FROM topic"
              .formatted(
                  table(),
                  feed.interval == null
                      ? "'trigger'='AvailableNow'"
                      : "'interval'='" + feed.interval + "'"));
      return () -> spark.sql("DROP STREAM calls");
    }
    Column text = functions.col("value").cast("string");
    StructType schema = StructType.fromDDL(COLUMNS);
    StreamingQuery query =
        spark
            .readStream()
            .format("kafka")
            .options(feed.options())
            .load()
            .select(
                (feed.json
                        ? functions.from_json(text, schema)
                        : functions.from_csv(text, schema, Scala.map(Map.<String, String>of())))
                    .as("call"))
            .select("call.*")
            .writeStream()
            .format(store.toString())
            .option(
                "checkpointLocation",
                folder.resolve(SCRATCH).resolve(UUID.randomUUID().toString()).toString())
            .trigger(
                feed.interval == null
                    ? Trigger.AvailableNow()
                    : Trigger.ProcessingTime(feed.interval))
            .toTable(table());
    return query::stop;
  }

  /** Reads the topic to its end, and gives the seconds that took. */
  double drain(Feed feed) throws Exception {
    try (AutoCloseable stream = start(feed)) {
      long start = System.nanoTime();
      if (store == Store.CARBYNE) {
        while (spark.sql("SHOW STREAMS").head().getString(1).equals("RUNNING")) {
          Thread.sleep(250);
        }
      } else {
        for (StreamingQuery query : spark.streams().active()) {
          query.awaitTermination();
        }
      }
      return (System.nanoTime() - start) / 1e9;
    }
  }

  /**
   * A query, with %s for the table. Iceberg would otherwise answer from the version it has cached.
   */
  List<Row> query(String sql, boolean refresh) {
    SparkSession.setActiveSession(spark);
    if (refresh && store == Store.ICEBERG) {
      spark.catalog().refreshTable(table());
    }
    return spark.sql(sql.formatted(table())).collectAsList();
  }
}
