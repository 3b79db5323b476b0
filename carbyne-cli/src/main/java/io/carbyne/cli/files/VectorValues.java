package io.carbyne.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.cli.output.Entries;
import io.carbyne.core.expr.Digits;
import io.carbyne.format.type.Field;
import io.carbyne.format.vector.BytesVector;
import io.carbyne.format.vector.ListVector;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.StructVector;
import io.carbyne.format.vector.Vector;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Converts the values in vectors to the Java objects that the output formats print. */
record VectorValues(ZoneId zone) {
  @Nullable Object get(Vector vector, int row) {
    if (vector.isNull(row)) {
      return null;
    }
    return switch (vector.type().kind()) {
      case BOOLEAN -> longAt(vector, row) != 0;
      case TINYINT, SMALLINT, INT, BIGINT -> longAt(vector, row);
      case FLOAT -> ((LongVector) vector).getFloat(row);
      case DOUBLE -> ((LongVector) vector).getDouble(row);
      case DECIMAL -> Digits.decimal(vector, row, vector.type().scale());
      case DATE -> LocalDate.ofEpochDay(longAt(vector, row));
      case TIMESTAMP -> wallClock(longAt(vector, row), zone);
      case TIMESTAMP_NTZ -> wallClock(longAt(vector, row), ZoneOffset.UTC);
      case STRING, CHAR, VARCHAR -> new String(((BytesVector) vector).copy(row), UTF_8);
      case BINARY -> ((BytesVector) vector).copy(row);
      case ARRAY -> elements(vector, 0, row);
      case MAP -> new Entries(elements(vector, 0, row), elements(vector, 1, row));
      case STRUCT -> struct((StructVector) vector, row);
    };
  }

  private static long longAt(Vector vector, int row) {
    return ((LongVector) vector).get(row);
  }

  private static LocalDateTime wallClock(long micros, ZoneId zone) {
    return LocalDateTime.ofInstant(Instant.EPOCH.plus(micros, ChronoUnit.MICROS), zone);
  }

  private List<?> elements(Vector vector, int child, int row) {
    ListVector list = (ListVector) vector;
    return IntStream.range(list.start(row), list.end(row))
        .mapToObj(entry -> get(list.child(child), entry))
        .toList();
  }

  private Entries struct(StructVector struct, int row) {
    List<Field> fields = struct.type().children();
    return new Entries(
        fields.stream().map(Field::name).toList(),
        IntStream.range(0, fields.size()).mapToObj(i -> get(struct.child(i), row)).toList());
  }
}
