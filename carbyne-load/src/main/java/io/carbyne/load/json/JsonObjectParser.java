package io.carbyne.load.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import io.carbyne.core.meta.Names;
import io.carbyne.format.type.Field;
import io.carbyne.format.vector.StructVector;
import io.carbyne.format.vector.Vector;
import io.carbyne.load.source.FieldUsage;
import io.carbyne.load.source.RecordFault;
import io.carbyne.load.value.FolderValues;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads objects into a row's columns or a struct's fields, and remembers which keys it has seen.
 */
final class JsonObjectParser implements JsonValueParser {
  // Some writers use ids as keys, so the number of unknown keys to remember must be limited.
  private static final int MAX_OTHER_KEYS = 10_000;
  private static final int MAX_OTHER_KEY_LENGTH = 200;

  private final List<Field> fields;
  private final String prefix;
  private final FolderValues folders;
  private final JsonOptions options;
  private final JsonValueParser[] parsers;
  private final @Nullable Vector[] fromFolders;
  private final Map<String, Integer> positions = new HashMap<>();

  /** The keys that match no field, each with the fields whose names are nearly the same. */
  private final Map<String, BitSet> otherKeys = new HashMap<>();

  private final Map<Integer, NearMiss> nearMisses = new TreeMap<>();
  private final BitSet everHad = new BitSet();
  private final BitSet had = new BitSet();
  private final List<String> suspectKeys = new ArrayList<>();
  private boolean hasRead;
  private @Nullable String lastOtherKey;
  private @Nullable NearMiss lastNearMiss;

  /**
   * An unknown key, and a missing column with nearly the same name. Both are given by their paths.
   */
  record NearMiss(String key, String column) {}

  /** Error messages put the prefix, such as {@code address.}, before each field's name. */
  JsonObjectParser(List<Field> fields, String prefix, FolderValues folders, Context context) {
    this.fields = fields;
    this.prefix = prefix;
    this.folders = folders;
    options = context.options();
    parsers = new JsonValueParser[fields.size()];
    fromFolders = new Vector[fields.size()];
    for (int i = 0; i < parsers.length; i++) {
      parsers[i] = JsonValueParser.of(fields.get(i), pathOf(i), context);
      positions.put(fields.get(i).name(), i);
      positions.putIfAbsent(fields.get(i).name().toLowerCase(Locale.ROOT), i);
    }
    context.objects().add(this);
  }

  @Override
  public @Nullable String append(JsonParser json, Vector into) throws IOException {
    StructVector struct = (StructVector) into;
    RecordFault fault = read(json, struct::child, struct.size());
    struct.endRow();
    return fault == null ? null : fault.reason();
  }

  /** Reads the object that the parser is at. Keys match in any letter case. */
  @Nullable RecordFault read(JsonParser json, IntFunction<Vector> vectors, int row)
      throws IOException {
    hasRead = true;
    had.clear();
    suspectKeys.clear();
    lastOtherKey = null;
    RecordFault fault = null;
    for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
      Integer at = positions.get(key);
      at = at != null ? at : positions.get(key.toLowerCase(Locale.ROOT));
      json.nextToken();
      if (at == null) {
        recordUnknownKey(key);
        json.skipChildren();
      } else if (had.get(at)) {
        fault =
            new RecordFault(
                "The key " + prefix + key + " is there twice.", RecordFault.Appended.NOTHING);
        json.skipChildren();
      } else {
        had.set(at);
        Vector into = vectors.apply(at);
        fault = replaceWithNullIfBad(parsers[at].append(json, into), at, into, row, fault);
      }
    }
    everHad.or(had);
    for (int at = had.nextClearBit(0); at < parsers.length; at = had.nextClearBit(at + 1)) {
      Vector into = vectors.apply(at);
      fault = replaceWithNullIfBad(appendAbsent(at, into), at, into, row, fault);
    }
    return fault;
  }

  /**
   * Replaces a bad value with null, and returns the more serious of its fault and the earlier one.
   */
  private @Nullable RecordFault replaceWithNullIfBad(
      @Nullable String problem, int at, Vector into, int row, @Nullable RecordFault earlier) {
    if (problem == null) {
      return earlier;
    }
    into.truncate(row);
    into.appendNull();
    boolean nullable = fields.get(at).nullable();
    return earlier != null && (nullable || earlier.appended() != RecordFault.Appended.FORCED_ROW)
        ? earlier
        : new RecordFault(
            problem, nullable ? RecordFault.Appended.FORCED_ROW : RecordFault.Appended.PART_OF_ROW);
  }

  private @Nullable String appendAbsent(int at, Vector into) {
    Field field = fields.get(at);
    Vector value = fromFolders[at];
    if (value == null && folders.supply(field)) {
      value = folders.valueOf(field, options.valueFormat().zone());
      fromFolders[at] = value;
      everHad.set(at);
    }
    if (value != null) {
      into.appendRange(value, 0, 1);
      return null;
    }
    for (String key : suspectKeys) {
      if (requireNonNull(otherKeys.get(key)).get(at)) {
        lastNearMiss = new NearMiss(prefix + key, pathOf(at));
        nearMisses.putIfAbsent(at, lastNearMiss);
      }
    }
    into.appendNull();
    return field.nullable()
        ? null
        : "Column %s is missing, where NOT NULL forbids it.".formatted(pathOf(at));
  }

  private void recordUnknownKey(String fullKey) {
    String key = fullKey.substring(0, Math.min(fullKey.length(), MAX_OTHER_KEY_LENGTH));
    lastOtherKey = key;
    BitSet nearlySpelt = otherKeys.get(key);
    if (nearlySpelt == null && otherKeys.size() < MAX_OTHER_KEYS) {
      nearlySpelt = new BitSet();
      for (int at = isIgnored(key) ? parsers.length : 0; at < parsers.length; at++) {
        nearlySpelt.set(at, Names.closest(key, List.of(fields.get(at).name())).isPresent());
      }
      otherKeys.put(key, nearlySpelt);
    }
    if (nearlySpelt != null && !nearlySpelt.isEmpty()) {
      suspectKeys.add(key);
    }
  }

  private boolean isIgnored(String key) {
    return options.ignoredFields().contains((prefix + key).toLowerCase(Locale.ROOT));
  }

  private String pathOf(int at) {
    return prefix + fields.get(at).name();
  }

  /**
   * If the last object had keys but none matched a field, returns one of them. Otherwise returns
   * null.
   */
  @Nullable String keyOfUnrelatedObject() {
    return had.isEmpty() ? lastOtherKey : null;
  }

  void startRecord() {
    lastNearMiss = null;
  }

  @Nullable NearMiss nearMissOfLastRecord() {
    return lastNearMiss;
  }

  @Nullable NearMiss nearMissOfAllRecords() {
    return nearMisses.entrySet().stream()
        .filter(miss -> !everHad.get(miss.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(null);
  }

  FieldUsage usage() {
    Set<String> lacked = new HashSet<>();
    Set<String> filled = new HashSet<>();
    for (int at = 0; hasRead && at < parsers.length; at++) {
      (everHad.get(at) ? filled : lacked).add(pathOf(at));
    }
    Set<String> leftOut =
        otherKeys.keySet().stream()
            .filter(key -> !isIgnored(key))
            .map(key -> prefix + key)
            .collect(Collectors.toSet());
    return new FieldUsage(leftOut, lacked, filled);
  }
}
