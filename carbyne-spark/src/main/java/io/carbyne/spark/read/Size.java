package io.carbyne.spark.read;

import java.util.OptionalLong;
import org.apache.spark.sql.connector.read.Statistics;

/** A scan's estimated size, which Spark uses to plan joins. */
public record Size(OptionalLong sizeInBytes, OptionalLong numRows) implements Statistics {
  static Size of(long rows, double bytesPerRow) {
    long bytes = (long) Math.max(1, rows * Math.max(1, bytesPerRow));
    return new Size(OptionalLong.of(bytes), OptionalLong.of(rows));
  }
}
