package io.carbyne.load.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.vector.Vector;
import io.carbyne.load.text.Excerpt;
import io.carbyne.load.value.FolderValues;
import io.carbyne.load.value.NestedValueBudget;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads JSON values of one type. An instance serves one thread. */
interface JsonValueParser {
  /**
   * What the parsers of one record share.
   *
   * @param objects the parsers of the row and of every struct in it; each registers itself here
   */
  record Context(JsonOptions options, NestedValueBudget budget, List<JsonObjectParser> objects) {}

  /**
   * Appends the value that the parser is at, and reads to its end even if it is bad.
   *
   * @return null, or a sentence on what is wrong. Part of the value may then be left in the vector.
   */
  @Nullable String append(JsonParser json, Vector into) throws IOException;

  /** The path names the field in messages. The parts of an array or a map share its path. */
  static JsonValueParser of(Field field, String path, Context context) {
    JsonValueParser values =
        switch (field.type().kind()) {
          case STRUCT ->
              new JsonObjectParser(field.type().children(), path + ".", FolderValues.NONE, context);
          case ARRAY, MAP -> new JsonListParser(field.type(), path, context);
          default -> new JsonAtomicParser(field, path, context.options().valueFormat());
        };
    boolean isNested = field.type().isNested();
    boolean isArray = field.type().kind() == Kind.ARRAY;
    return (json, into) -> {
      if (json.hasToken(JsonToken.VALUE_NULL)) {
        into.appendNull();
        return field.nullable()
            ? null
            : "Column %s is null, where NOT NULL forbids it.".formatted(path);
      } else if (isNested
          && !json.hasToken(isArray ? JsonToken.START_ARRAY : JsonToken.START_OBJECT)) {
        String found = Excerpt.quoted(json.getText());
        json.skipChildren();
        return "Column %s: Expected %s, but found %s."
            .formatted(path, isArray ? "an array" : "an object", found);
      }
      return values.append(json, into);
    };
  }
}
