package io.carbyne.load.value;

import io.carbyne.format.type.Type;
import io.carbyne.format.vector.BoundedTextAppender;
import io.carbyne.format.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Reads values of one type. An instance serves one thread. */
interface ValueParser {
  /**
   * Appends the value that the bytes spell. Only text can be empty, or have spaces at its ends.
   *
   * @return null, or the rest of a sentence that starts with the text and says what is wrong. Part
   *     of a nested value may then be left in the vector.
   */
  @Nullable String append(byte[] bytes, int from, int to, Vector into);

  /** The parser of a type whose parts, if it has any, are cut at this level of delimiter. */
  static ValueParser of(Type type, ValueFormat spellings, int level, NestedValueBudget budget) {
    return switch (type.kind()) {
      case BOOLEAN -> new BooleanParser();
      case TINYINT -> new IntegerParser(Byte.MIN_VALUE, Byte.MAX_VALUE);
      case SMALLINT -> new IntegerParser(Short.MIN_VALUE, Short.MAX_VALUE);
      case INT -> new IntegerParser(Integer.MIN_VALUE, Integer.MAX_VALUE);
      case BIGINT -> new IntegerParser(Long.MIN_VALUE, Long.MAX_VALUE);
      case FLOAT, DOUBLE -> new RealParser(type, spellings);
      case DECIMAL -> new DecimalParser(type, spellings);
      case DATE ->
          spellings.dateFormat() == null
              ? new IsoDateParser()
              : new PatternTimeParser(type, spellings.dateFormat(), spellings.zone());
      case TIMESTAMP, TIMESTAMP_NTZ ->
          spellings.timestampFormat() == null
              ? new IsoTimestampParser(type, spellings.zone())
              : new PatternTimeParser(type, spellings.timestampFormat(), spellings.zone());
      case STRING -> BinaryDecoder.NONE;
      case BINARY -> spellings.binaryDecoder();
      case CHAR, VARCHAR -> new BoundedTextAppender(type)::append;
      case ARRAY -> new ArrayParser(type, spellings, level, budget);
      case MAP -> new MapParser(type, spellings, level, budget);
      case STRUCT -> new StructParser(type, spellings, level, budget);
    };
  }
}
