package io.carbyne.spark.catalyst.load;

import io.carbyne.format.type.Field;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.Vector;
import io.carbyne.load.value.FieldParser;
import io.carbyne.load.value.ValueFormat;
import io.carbyne.spark.data.SparkBatch;
import io.carbyne.spark.data.SparkTypes;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A Spark function that parses text by the same rules as a CSV cell, and gives null for text that
 * is invalid. Spark's cast is too lenient: it reads '2024' and '2024-01-01 or so' as dates, and
 * '8:30' as a time today.
 */
final class ParseText implements UDF1<@Nullable String, @Nullable Object> {
  private static final long serialVersionUID = 1;

  private final Field field;
  private final ValueFormat valueFormat;

  // Each task has its own copy of the function.
  private transient @Nullable Function<String, @Nullable Object> parser;

  ParseText(Field field, ValueFormat valueFormat) {
    this.field = field;
    this.valueFormat = valueFormat;
  }

  @Override
  public @Nullable Object call(@Nullable String text) {
    if (parser == null) {
      parser = newParser();
    }
    return text == null ? null : parser.apply(text);
  }

  private Function<String, @Nullable Object> newParser() {
    FieldParser values = FieldParser.ofAtomic(field, valueFormat);
    Vector vector = Vector.of(field.type());
    DataType type = SparkTypes.inQueries(field);
    SparkBatch view = new SparkBatch(new StructType().add(field.name(), type));
    return text -> {
      vector.clear();
      if (values.appendText(text, vector) != null || vector.isNull(0)) {
        return null;
      }
      Object value = view.view(new Batch(List.of(vector), 1)).getRow(0).get(0, type);
      return switch (field.type().kind()) {
        case DATE -> DateTimeUtils.daysToLocalDate((Integer) value);
        case TIMESTAMP -> DateTimeUtils.microsToInstant((Long) value);
        case TIMESTAMP_NTZ -> DateTimeUtils.microsToLocalDateTime((Long) value);
        default -> value;
      };
    };
  }
}
