package io.carbyne.load.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.format.type.Field;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.ListVector;
import io.carbyne.format.vector.MapKeys;
import io.carbyne.format.vector.Vector;
import io.carbyne.load.text.Excerpt;
import io.carbyne.load.text.Token;
import org.jspecify.annotations.Nullable;

/** Reads entries with one level's delimiter between them, and the next level's after each key. */
final class MapParser implements ValueParser {
  private final Token entryDelimiter;
  private final Token keyDelimiter;
  private final FieldParser keys;
  private final FieldParser values;
  private final String remedy;
  private final NestedValueBudget budget;
  private final long entryBytes;

  MapParser(Type type, ValueFormat valueFormat, int level, NestedValueBudget budget) {
    this.budget = budget;
    entryBytes = NestedValueBudget.entryBytes(type);
    entryDelimiter = valueFormat.levels().get(level);
    keyDelimiter = valueFormat.levels().get(level + 1);
    keys = new FieldParser(asNullable(type.children().get(0)), valueFormat, level + 2, budget);
    values = new FieldParser(type.children().get(1), valueFormat, level + 2, budget);
    remedy =
        " Entries are separated by %s, and keys from values by %s."
            .formatted(ValueFormat.levelOption(level), ValueFormat.levelOption(level + 1));
  }

  /**
   * Lets a null key through the field's parser, so that this class can refuse it with a message
   * about maps.
   */
  private static Field asNullable(Field key) {
    return Field.of(key.id(), key.name(), key.type());
  }

  @Override
  public @Nullable String append(byte[] bytes, int from, int to, Vector into) {
    ListVector map = (ListVector) into;
    MapKeys seen = new MapKeys();
    for (int start = from; start <= to; ) {
      if (!budget.spend(entryBytes)) {
        return NestedValueBudget.SPENT;
      }
      int end = entryDelimiter.find(bytes, start, to);
      String problem = appendEntry(bytes, start, end, map, seen);
      if (problem != null) {
        return problem;
      }
      start = end + entryDelimiter.length();
    }
    map.endRow();
    return null;
  }

  private @Nullable String appendEntry(
      byte[] bytes, int from, int to, ListVector map, MapKeys seen) {
    int keyEnd = keyDelimiter.find(bytes, from, to);
    if (keyEnd == to) {
      return "has an entry that is not a key and a value." + remedy;
    }
    Vector keyVector = map.child(0);
    int entry = keyVector.size();
    String problem = keys.appendPart("key", bytes, from, keyEnd, keyVector);
    if (problem != null) {
      return problem;
    } else if (keyVector.isNull(entry)) {
      return "has a null key, which a map cannot.";
    } else if (!seen.add(keyVector, entry)) {
      String key = new String(bytes, from, keyEnd - from, UTF_8);
      return "has the key " + Excerpt.quoted(key) + " twice.";
    }
    return values.appendPart("value", bytes, keyEnd + keyDelimiter.length(), to, map.child(1));
  }
}
