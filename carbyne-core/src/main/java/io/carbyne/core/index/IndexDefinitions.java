package io.carbyne.core.index;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.carbyne.api.index.IndexProvider;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.Names;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Layout;
import io.carbyne.format.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns what a user wrote into the definition of an index that its provider accepts. */
public final class IndexDefinitions {
  public static final String COLUMNS = "INDEX_COLUMNS";

  private IndexDefinitions() {}

  /**
   * Checks a new index.
   *
   * @param columnNames empty if the properties name them
   */
  static DataMap of(
      IndexProviders providers,
      Snapshot snapshot,
      String name,
      String kind,
      List<String> columnNames,
      Map<String, String> given,
      boolean deferred) {
    // The format's own name asks for its standard index.
    String meant = kind.equalsIgnoreCase("carbyne") ? "lookup" : kind;
    String stored = meant.contains(".") ? meant : meant.toLowerCase(Locale.ROOT);
    IndexProvider provider = providers.get(stored);
    Set<String> known = new HashSet<>(provider.propertyNames());
    known.add(COLUMNS);
    Map<String, String> properties = new HashMap<>();
    given.forEach(
        (key, value) -> {
          String canonical = key.strip().toUpperCase(Locale.ROOT);
          if (!known.contains(canonical)) {
            throw Names.unknown("property of a " + provider.name() + " index named", key, known);
          }
          properties.put(canonical, value);
        });
    List<Integer> ids = columnIds(snapshot, provider, columnNames, properties.remove(COLUMNS));
    DataMap dataMap =
        new DataMap(
            UUID.randomUUID().toString(),
            name,
            stored,
            ids,
            properties,
            deferred,
            "",
            ByteString.EMPTY);
    IndexSpec.of(snapshot, dataMap).create(provider);
    return dataMap;
  }

  private static List<Integer> columnIds(
      Snapshot snapshot, IndexProvider provider, List<String> listed, @Nullable String property) {
    if (listed.isEmpty() == (property == null || property.isBlank())) {
      throw CarbyneException.invalid(
          "Name the index's columns once: as in '%s'='a, b', or in the list of CREATE INDEX.",
          COLUMNS);
    }
    List<Integer> ids = new ArrayList<>();
    for (String name :
        listed.isEmpty()
            ? Stream.of(requireNonNull(property).split(",", -1)).map(String::strip).toList()
            : listed) {
      Field column = snapshot.definition().column(name);
      if (ids.contains(column.id())) {
        throw CarbyneException.invalid(
            "An index cannot have column %s, which is there twice. Remove it.", column.name());
      } else if (column.type().isNested()
          && !(provider.takesArraysAndMaps() && isFlatList(column.type()))) {
        throw CarbyneException.invalid(
            "A %s index cannot have column %s, which is of a nested type. %s",
            provider.name(),
            column.name(),
            isFlatList(column.type())
                ? "Use a bitmap index for it."
                : "Remove it: arrays and maps can be indexed only if they hold plain values.");
      }
      ids.add(column.id());
    }
    return ids;
  }

  private static boolean isFlatList(Type type) {
    return type.layout() == Layout.LIST
        && type.children().stream().noneMatch(child -> child.type().isNested());
  }
}
