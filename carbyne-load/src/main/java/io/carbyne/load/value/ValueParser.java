package io.carbyne.load.value;

import io.carbyne.format.type.Type;
import io.carbyne.format.vector.BoundedTextAppender;
import io.carbyne.format.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Reads values of one type. An instance serves one thread. */
interface ValueParser {
  /**
   * Parses the bytes and appends their value. Only for a text type may the bytes be empty, or have
   * spaces at their ends.
   *
   * @return null, or the rest of a sentence that starts with the text and says what is wrong. Part
   *     of a nested value may then be left in the vector.
   */
  @Nullable String append(byte[] bytes, int from, int to, Vector into);

  /**
   * Returns the parser of a type. If the type is nested, its parts are separated by the delimiter
   * of the given level.
   */
  static ValueParser of(Type type, ValueFormat valueFormat, int level, NestedValueBudget budget) {
    return switch (type.kind()) {
      case BOOLEAN -> new BooleanParser();
      case TINYINT -> new IntegerParser(Byte.MIN_VALUE, Byte.MAX_VALUE);
      case SMALLINT -> new IntegerParser(Short.MIN_VALUE, Short.MAX_VALUE);
      case INT -> new IntegerParser(Integer.MIN_VALUE, Integer.MAX_VALUE);
      case BIGINT -> new IntegerParser(Long.MIN_VALUE, Long.MAX_VALUE);
      case FLOAT, DOUBLE -> new RealParser(type, valueFormat);
      case DECIMAL -> new DecimalParser(type, valueFormat);
      case DATE ->
          valueFormat.dateFormat() == null
              ? new IsoDateParser()
              : new PatternTimeParser(type, valueFormat.dateFormat(), valueFormat.zone());
      case TIMESTAMP, TIMESTAMP_NTZ ->
          valueFormat.timestampFormat() == null
              ? new IsoTimestampParser(type, valueFormat.zone())
              : new PatternTimeParser(type, valueFormat.timestampFormat(), valueFormat.zone());
      case STRING -> BinaryDecoder.NONE;
      case BINARY -> valueFormat.binaryDecoder();
      case CHAR, VARCHAR -> new BoundedTextAppender(type)::append;
      case ARRAY -> new ArrayParser(type, valueFormat, level, budget);
      case MAP -> new MapParser(type, valueFormat, level, budget);
      case STRUCT -> new StructParser(type, valueFormat, level, budget);
    };
  }
}
