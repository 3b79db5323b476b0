package io.carbyne.spark.command;

import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** One of the dialect's statements, ready to run. */
public interface Statement {
  /** The result's columns. */
  default StructType columns() {
    return new StructType();
  }

  List<Row> run(SparkSession spark);
}
