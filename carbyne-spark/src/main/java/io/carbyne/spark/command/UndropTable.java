package io.carbyne.spark.command;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.spark.catalog.TableDrops;
import io.carbyne.spark.catalog.TableName;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** UNDROP TABLE, which brings back the newest dropped table of a name, or the one with an id. */
public record UndropTable(List<String> table, Optional<String> id) implements Statement {
  @Override
  public List<Row> run(SparkSession spark) {
    TableName name = TableName.resolve(spark, table);
    TableDrops drops = name.drops();
    if (name.isTaken()) {
      throw new CarbyneException(
          ErrorCode.ALREADY_EXISTS,
          "The name %s is taken. Rename or drop that table first. SHOW DROPPED TABLES gives the id to use in UNDROP TABLE ... WITH ID."
              .formatted(String.join(".", table)));
    }
    drops.undrop(name.identifier(), id);
    return List.of();
  }
}
