package io.carbyne.core.index;

import io.carbyne.api.index.IndexProvider;
import io.carbyne.api.index.TextIndexProvider;
import io.carbyne.api.index.TextQuery;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** {@code TEXT_MATCH} as a filter. It means the same with an index and without one. */
public record TextSearch(TextQuery query) implements Filter.Text.Test {
  private static final String USUAL_KIND = "lucene";
  private static final int LONGEST_QUOTED = 200;

  /** Words that name no column are sought in all the columns that have a text index. */
  static Filter.Text parse(IndexProviders providers, Snapshot snapshot, String text) {
    List<TextIndexProvider> kinds = new ArrayList<>();
    Set<Integer> indexed = new HashSet<>();
    for (DataMap dataMap : snapshot.derived().dataMaps()) {
      if (dataMap.isIndex()
          && find(providers, dataMap.kind()) instanceof TextIndexProvider provider) {
        kinds.add(provider);
        indexed.addAll(dataMap.columnIds());
      }
    }
    TextIndexProvider provider =
        kinds.isEmpty() ? (TextIndexProvider) providers.get(USUAL_KIND) : kinds.get(0);
    List<String> defaults =
        snapshot.definition().schema().fields().stream()
            .filter(column -> indexed.contains(column.id()))
            .map(Field::name)
            .toList();
    TextQuery query;
    try {
      query = provider.parse(text, defaults);
    } catch (IllegalArgumentException e) {
      String quoted =
          text.length() > LONGEST_QUOTED ? text.substring(0, LONGEST_QUOTED) + "..." : text;
      throw new CarbyneException(
          ErrorCode.INVALID_ARGUMENT,
          "TEXT_MATCH cannot use the query '%s'. %s".formatted(quoted, e.getMessage()),
          e);
    }
    return new Filter.Text(
        query.columns().stream().map(name -> textColumn(snapshot, name).id()).toList(),
        new TextSearch(query),
        false);
  }

  private static @Nullable IndexProvider find(IndexProviders providers, String kind) {
    try {
      return providers.get(kind);
    } catch (CarbyneException absent) {
      return null;
    }
  }

  private static Field textColumn(Snapshot snapshot, String name) {
    Field column = snapshot.definition().column(name);
    if (!Set.of(Kind.STRING, Kind.CHAR, Kind.VARCHAR).contains(column.type().kind())) {
      throw CarbyneException.invalid(
          "TEXT_MATCH searches strings, and column %s is %s. Compare it in the WHERE clause instead.",
          column.name(), column.type());
    }
    return column;
  }

  @Override
  public Predicate<List<@Nullable String>> newMatcher() {
    return query.newMatcher();
  }

  @Override
  public String toString() {
    return query.toString();
  }
}
