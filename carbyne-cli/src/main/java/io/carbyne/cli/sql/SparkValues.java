package io.carbyne.cli.sql;

import io.carbyne.cli.output.Entries;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Converts Spark's values to the Java objects that the output formats print. */
record SparkValues(ZoneId zone) {
  List<@Nullable Object> of(Row row) {
    return convertAll(row.toSeq());
  }

  private @Nullable Object convert(@Nullable Object value) {
    if (value instanceof Row struct) {
      return new Entries(List.of(struct.schema().fieldNames()), of(struct));
    }
    if (value instanceof scala.collection.Map<?, ?> map) {
      return new Entries(convertAll(map.keys()), convertAll(map.values()));
    }
    if (value instanceof scala.collection.Seq<?> array) {
      return convertAll(array);
    }
    if (value instanceof Timestamp timestamp) {
      return convert(timestamp.toInstant());
    }
    return value instanceof Instant instant ? LocalDateTime.ofInstant(instant, zone) : value;
  }

  private List<@Nullable Object> convertAll(scala.collection.Iterable<?> values) {
    List<@Nullable Object> converted = new ArrayList<>(values.size());
    for (Object value : CollectionConverters.asJava(values)) {
      converted.add(convert(value));
    }
    return converted;
  }
}
