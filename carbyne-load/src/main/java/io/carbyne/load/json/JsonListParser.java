package io.carbyne.load.json;

import com.fasterxml.jackson.core.JsonParser;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.ListVector;
import io.carbyne.format.vector.MapKeys;
import io.carbyne.format.vector.Vector;
import io.carbyne.load.text.Excerpt;
import io.carbyne.load.value.NestedValueBudget;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses a JSON array into an array column, or a JSON object into a map column. */
final class JsonListParser implements JsonValueParser {
  private final String path;
  private final NestedValueBudget budget;
  private final long entryBytes;
  private final JsonValueParser values;

  /** Null for an array. */
  private final @Nullable JsonValueParser keys;

  JsonListParser(Type type, String path, Context context) {
    this.path = path;
    budget = context.budget();
    entryBytes = NestedValueBudget.entryBytes(type);
    List<Field> parts = type.children();
    keys = type.kind() == Kind.MAP ? JsonValueParser.of(parts.get(0), path, context) : null;
    values = JsonValueParser.of(parts.get(parts.size() - 1), path, context);
  }

  @Override
  public @Nullable String append(JsonParser json, Vector into) throws IOException {
    ListVector list = (ListVector) into;
    MapKeys seen = keys == null ? null : new MapKeys();
    String problem = null;
    while (!json.nextToken().isStructEnd()) {
      if (problem != null) {
        json.skipChildren();
      } else if (!budget.spend(entryBytes)) {
        problem = "Column %s has too many parts.".formatted(path);
        json.skipChildren();
      } else if (keys == null || seen == null) {
        problem = values.append(json, list.child(0));
      } else {
        problem = appendEntry(json, list, keys, seen);
      }
    }
    if (problem == null) {
      list.endRow();
    }
    return problem;
  }

  private @Nullable String appendEntry(
      JsonParser json, ListVector map, JsonValueParser keyParser, MapKeys seen) throws IOException {
    Vector keyVector = map.child(0);
    int entry = keyVector.size();
    String problem = keyParser.append(json, keyVector);
    if (problem != null) {
      return problem;
    } else if (keyVector.isNull(entry)) {
      return "Column %s has a key that stands for null.".formatted(path);
    } else if (!seen.add(keyVector, entry)) {
      return "Column %s has the key %s twice.".formatted(path, Excerpt.quoted(json.getText()));
    }
    json.nextToken();
    return values.append(json, map.child(1));
  }
}
