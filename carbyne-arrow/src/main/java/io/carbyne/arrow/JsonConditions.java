package io.carbyne.arrow;

import com.fasterxml.jackson.databind.JsonNode;
import io.carbyne.api.Where;
import io.carbyne.core.meta.Names;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.sdk.Query;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Reads a condition such as {@code ["and", [">", "seconds", 60], ["is null", "note"]]}. */
record JsonConditions(Query scan) {
  private static final Map<String, BiFunction<String, Object, Where>> COMPARISONS =
      Map.of(
          "=",
          Where::equal,
          "!=",
          Where::notEqual,
          "<",
          Where::less,
          "<=",
          Where::lessOrEqual,
          ">",
          Where::greater,
          ">=",
          Where::greaterOrEqual);
  private static final Map<String, BiFunction<String, String, Where>> SEARCHES =
      Map.of(
          "starts with",
          Where::startsWith,
          "ends with",
          Where::endsWith,
          "contains",
          Where::contains);
  private static final List<String> OTHERS =
      List.of("and", "or", "not", "in", "is null", "text match");
  private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

  Where of(JsonNode json) {
    List<JsonNode> parts = Request.elements(json);
    require(
        json.isArray() && parts.size() >= 2 && parts.get(0).isTextual(),
        "[operator, operand, ...]");
    String operator = parts.get(0).textValue();
    List<JsonNode> operands = parts.subList(1, parts.size());
    if (operator.equals("and") || operator.equals("or")) {
      return join(operator.equals("and"), operands);
    } else if (operator.equals("not")) {
      require(operands.size() == 1, "[\"not\", condition]");
      return Where.not(of(operands.get(0)));
    } else if (!OTHERS.contains(operator)
        && !COMPARISONS.containsKey(operator)
        && !SEARCHES.containsKey(operator)) {
      throw Names.unknown(
          "operator",
          operator,
          Stream.of(OTHERS, COMPARISONS.keySet(), SEARCHES.keySet())
              .flatMap(names -> names.stream())
              .toList());
    }
    boolean isUnary = operator.equals("is null") || operator.equals("text match");
    require(
        operands.size() == (isUnary ? 1 : 2) && operands.get(0).isTextual(),
        "[\"%s\", %s]".formatted(operator, isUnary ? "string" : "column, value"));
    String subject = operands.get(0).textValue();
    return !isUnary
        ? test(operator, subject, operands.get(1))
        : operator.equals("is null") ? Where.isNull(subject) : Where.textMatch(subject);
  }

  /**
   * Combines the operands as a balanced tree, because each {@code and} or {@code or} copies both
   * sides.
   */
  private Where join(boolean all, List<JsonNode> operands) {
    if (operands.size() == 1) {
      return of(operands.get(0));
    }
    Where left = join(all, operands.subList(0, operands.size() / 2));
    Where right = join(all, operands.subList(operands.size() / 2, operands.size()));
    return all ? left.and(right) : left.or(right);
  }

  private Where test(String operator, String column, JsonNode value) {
    Field field = scan.field(column);
    BiFunction<String, Object, Where> comparison = COMPARISONS.get(operator);
    BiFunction<String, String, Where> search = SEARCHES.get(operator);
    if (comparison != null) {
      return comparison.apply(column, value(field, value));
    } else if (search != null) {
      require(value.isTextual(), "[\"%s\", column, string]".formatted(operator));
      return search.apply(column, value.textValue());
    }
    require(value.isArray(), "[\"in\", column, [value, ...]]");
    return Where.in(
        column, Request.elements(value).stream().map(each -> value(field, each)).toList());
  }

  private static void require(boolean holds, String form) {
    if (!holds) {
      throw CarbyneException.invalid("A condition is malformed. Write it as %s.", form);
    }
  }

  /** JSON has no times, bytes or NaN, so a string stands for those. */
  private static Object value(Field field, JsonNode json) {
    if (json.isBoolean()) {
      return json.booleanValue();
    } else if (json.path("hex").isTextual()) {
      // Python's bytes arrive as {"hex": ...}, so that their digits are not mistaken for text or a
      // number.
      if (field.type().kind() != Kind.BINARY) {
        throw CarbyneException.invalid(
            "Column %s is %s, and cannot be compared with bytes. Decode them.",
            field.name(), field.type());
      }
      return value(field, json.get("hex"));
    } else if (!json.isTextual() && !json.isNumber()) {
      throw CarbyneException.invalid(
          "Column %s can be compared with a string, a number or a boolean. For null, use \"is null\".",
          field.name());
    }
    String text = json.asText();
    try {
      return switch (field.type().kind()) {
        case FLOAT, DOUBLE ->
            json.isIntegralNumber() ? json.decimalValue() : (Object) Double.valueOf(text);
        case TINYINT, SMALLINT, INT, BIGINT, DECIMAL ->
            NOT_FINITE.contains(text) ? (Object) Double.valueOf(text) : new BigDecimal(text);
        case DATE -> LocalDate.parse(text);
        case TIMESTAMP -> OffsetDateTime.parse(text).toInstant();
        case TIMESTAMP_NTZ -> LocalDateTime.parse(text);
        case BINARY -> json.isTextual() ? HexFormat.of().parseHex(text) : json.numberValue();
        default -> json.isTextual() ? text : json.numberValue();
      };
    } catch (DateTimeException | IllegalArgumentException e) {
      throw CarbyneException.invalid(
          "Column %s is %s, and '%s' is no such value. Write dates and times as in ISO 8601, with a zone only for a timestamp, and binary in hex.",
          field.name(), field.type(), text);
    }
  }
}
