package io.carbyne.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.api.ColumnType;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.function.IntFunction;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DateMilliVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float2Vector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Converts the values of an atomic Arrow vector to the Java objects that the SDK's rows hold. */
final class JavaValues {
  private JavaValues() {}

  /** Returns a function from a row's index to its value. It must not be called for a null row. */
  static IntFunction<Object> of(FieldVector source, ColumnType type) {
    if (source instanceof UInt8Vector unsigned) {
      return unsigned::getObjectNoOverflow;
    } else if (source instanceof BaseIntVector integers) {
      return integers::getValueAsLong;
    } else if (source instanceof Float2Vector halves) {
      return halves::getValueAsFloat;
    } else if (source.getField().getType() instanceof ArrowType.Decimal decimal) {
      return decimals(source, decimal);
    } else if (source instanceof DateDayVector days) {
      return row -> LocalDate.ofEpochDay(days.get(row));
    } else if (source instanceof DateMilliVector millis) {
      return row -> LocalDate.ofInstant(Instant.ofEpochMilli(millis.get(row)), ZoneOffset.UTC);
    } else if (source instanceof TimeStampVector times) {
      return times(times, type);
    } else if (source instanceof VariableWidthFieldVector text
        && type.kind() == ColumnType.Kind.STRING) {
      return texts(text);
    }
    return source::getObject;
  }

  /**
   * Arrow's Java library imports decimals of 32 and 64 bits, but would read them as if they had
   * 128, so they are read from the buffer directly.
   */
  private static IntFunction<Object> decimals(FieldVector source, ArrowType.Decimal type) {
    ArrowBuf data = source.getDataBuffer();
    return switch (type.getBitWidth()) {
      case Integer.SIZE ->
          row -> BigDecimal.valueOf(data.getInt((long) Integer.BYTES * row), type.getScale());
      case Long.SIZE ->
          row -> BigDecimal.valueOf(data.getLong((long) Long.BYTES * row), type.getScale());
      default -> source::getObject;
    };
  }

  private static IntFunction<Object> times(TimeStampVector source, ColumnType type) {
    ChronoUnit unit =
        switch (((ArrowType.Timestamp) source.getField().getType()).getUnit()) {
          case SECOND -> ChronoUnit.SECONDS;
          case MILLISECOND -> ChronoUnit.MILLIS;
          case MICROSECOND -> ChronoUnit.MICROS;
          case NANOSECOND -> ChronoUnit.NANOS;
        };
    return type.kind() == ColumnType.Kind.TIMESTAMP
        ? row -> Instant.EPOCH.plus(source.get(row), unit)
        : row -> LocalDateTime.ofInstant(Instant.EPOCH.plus(source.get(row), unit), ZoneOffset.UTC);
  }

  private static IntFunction<Object> texts(VariableWidthFieldVector source) {
    CharsetDecoder strict = UTF_8.newDecoder();
    return row -> {
      try {
        return strict.decode(ByteBuffer.wrap(source.get(row))).toString();
      } catch (CharacterCodingException e) {
        throw new CarbyneException(
            ErrorCode.BAD_RECORD,
            "Column %s has text that is not UTF-8. Convert it, or store it as binary."
                .formatted(source.getName()),
            e);
      }
    };
  }
}
