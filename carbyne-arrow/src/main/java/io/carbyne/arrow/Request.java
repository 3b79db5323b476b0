package io.carbyne.arrow;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import io.carbyne.core.meta.Names;
import io.carbyne.format.CarbyneException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The options of one call from C, as a JSON object. A null counts as an absent key. */
record Request(JsonNode json) {
  private static final ObjectReader READER =
      new ObjectMapper()
          .enable(
              DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
          .reader();

  static JsonNode parse(String text) {
    try {
      return READER.readTree(text);
    } catch (JsonProcessingException e) {
      throw CarbyneException.invalid("The request is not valid JSON: %s", e.getOriginalMessage());
    }
  }

  static Request of(String text, String... keys) {
    JsonNode json = parse(text.isBlank() ? "{}" : text);
    if (!json.isObject()) {
      throw CarbyneException.invalid(
          "The options must be a JSON object, with some of %s.", List.of(keys));
    }
    json.fieldNames()
        .forEachRemaining(
            key -> {
              if (!List.of(keys).contains(key)) {
                throw Names.unknown("option", key, List.of(keys));
              }
            });
    return new Request(json);
  }

  Optional<JsonNode> get(String key) {
    return Optional.ofNullable(json.get(key)).filter(value -> !value.isNull());
  }

  private Optional<JsonNode> get(String key, String kind, Predicate<JsonNode> fits) {
    if (get(key).filter(fits.negate()).isPresent()) {
      throw CarbyneException.invalid("The option %s must be %s.", key, kind);
    }
    return get(key);
  }

  Optional<String> text(String key) {
    return get(key, "a string", JsonNode::isTextual).map(JsonNode::textValue);
  }

  Optional<Long> number(String key) {
    return get(key, "a whole number", value -> value.isIntegralNumber() && value.canConvertToLong())
        .map(JsonNode::longValue);
  }

  boolean isSet(String key) {
    return get(key, "true or false", JsonNode::isBoolean)
        .filter(JsonNode::booleanValue)
        .isPresent();
  }

  Optional<String[]> names(String key) {
    return get(key, "an array of strings", value -> value.isArray() && isAllText(value))
        .map(value -> elements(value).stream().map(JsonNode::textValue).toArray(String[]::new));
  }

  Map<String, String> settings(String key) {
    Map<String, String> settings = new LinkedHashMap<>();
    get(key, "an object of strings", value -> value.isObject() && isAllText(value))
        .ifPresent(
            value ->
                value
                    .properties()
                    .forEach(entry -> settings.put(entry.getKey(), entry.getValue().textValue())));
    return settings;
  }

  private static boolean isAllText(JsonNode container) {
    return elements(container).stream().allMatch(JsonNode::isTextual);
  }

  static List<JsonNode> elements(JsonNode container) {
    List<JsonNode> elements = new ArrayList<>();
    container.forEach(elements::add);
    return elements;
  }
}
