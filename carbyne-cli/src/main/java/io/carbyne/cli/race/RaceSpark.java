package io.carbyne.cli.race;

import io.carbyne.cli.spark.EmbeddedSpark;
import io.carbyne.tpch.CsvTable;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;

/** The one Spark session in which the contenders run. */
public record RaceSpark(SparkSession session) {
  public static EmbeddedSpark configure(Path warehouse, Map<String, String> extraSettings) {
    Map<String, String> settings = new HashMap<>();
    // With the default of 100, one contender's query would evict another's compiled code.
    settings.put("spark.sql.codegen.cache.maxEntries", "10000");
    // A folder's name may hold what looks like a variable.
    settings.put("spark.sql.variable.substitute", "false");
    settings.putAll(extraSettings);
    return new EmbeddedSpark(warehouse, EmbeddedSpark.ALL_CORES, settings);
  }

  public Path warehouse() {
    String location = session.conf().get("spark.sql.warehouse.dir");
    return Path.of(new org.apache.hadoop.fs.Path(location).toUri().getPath());
  }

  public void execute(String sql) {
    session.sql(sql);
  }

  public List<List<Object>> query(String sql) {
    return session.sql(sql).collectAsList().stream()
        .map(row -> IntStream.range(0, row.size()).mapToObj(row::get).toList())
        .toList();
  }

  /** A table's rows as a peer loads them: by Spark's CSV reader, and sorted within each task. */
  public org.apache.spark.sql.Dataset<Row> readCsv(Dataset dataset, CsvTable table) {
    var rows =
        session
            .read()
            .schema(table.columnDdl())
            .option("header", true)
            .csv(dataset.csvFile(table).toString());
    Column[] order = dataset.sortColumns(table).stream().map(functions::col).toArray(Column[]::new);
    return order.length == 0 ? rows : rows.sortWithinPartitions(order);
  }
}
