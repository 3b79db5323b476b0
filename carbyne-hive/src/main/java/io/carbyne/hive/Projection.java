package io.carbyne.hive;

import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.serde2.ColumnProjectionUtils;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a scan reads. Hive's rows and batches keep a slot for the other columns too.
 *
 * @param places the positions of the read columns in the table, in order
 */
record Projection(Schema table, List<Integer> places) {
  /** Selects the columns at the given positions, or every column if the list is null. */
  static Projection of(Schema table, @Nullable List<Integer> named) {
    return new Projection(
        table,
        IntStream.range(0, table.fields().size())
            .filter(place -> named == null || named.contains(place))
            .boxed()
            .toList());
  }

  static Projection ofJob(Schema table, Configuration job) {
    return of(
        table,
        ColumnProjectionUtils.isReadAllColumns(job)
            ? null
            : ColumnProjectionUtils.getReadColumnIDs(job));
  }

  Schema schema() {
    return new Schema(places.stream().map(table.fields()::get).toList());
  }

  /** Returns a field by its index among the columns that are read. */
  Field field(int column) {
    return table.fields().get(places.get(column));
  }
}
