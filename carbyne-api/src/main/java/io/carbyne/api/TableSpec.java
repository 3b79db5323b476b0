package io.carbyne.api;

import io.carbyne.api.Internal.Level;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The definition of a new table. It is immutable: each step returns a new definition. */
public final class TableSpec {
  private final List<Column> columns;
  private final List<Level> partitioning;
  private final Map<String, String> properties;

  private TableSpec(
      List<Column> columns, List<Level> partitioning, Map<String, String> properties) {
    this.columns = List.copyOf(columns);
    this.partitioning = List.copyOf(partitioning);
    this.properties = Map.copyOf(properties);
  }

  /** A table with no order and no partitions. */
  public static TableSpec of(Column... columns) {
    return of(List.of(columns));
  }

  public static TableSpec of(List<Column> columns) {
    return new TableSpec(columns, List.of(), Map.of());
  }

  /** Sorts each write by these columns, so that filters on them read little. */
  public TableSpec sortedBy(String... names) {
    return property("SORT_COLUMNS", String.join(",", names));
  }

  /** Adds a level of partitions, one for each of a column's values. */
  public TableSpec partitionedBy(String column) {
    return with(new Level(column, null));
  }

  /** Adds a level of partitions by the hours, days, months or years of a column, in UTC. */
  public TableSpec partitionedBy(String column, ChronoUnit unit) {
    return with(new Level(column, unit));
  }

  private TableSpec with(Level level) {
    List<Level> levels = new ArrayList<>(partitioning);
    levels.add(level);
    return new TableSpec(columns, levels, properties);
  }

  /** Sets what SQL sets in {@code TBLPROPERTIES}. */
  public TableSpec property(String key, String value) {
    Map<String, String> changed = new HashMap<>(properties);
    changed.keySet().removeIf(key::equalsIgnoreCase);
    changed.put(key, value);
    return new TableSpec(columns, partitioning, changed);
  }

  public List<Column> columns() {
    return columns;
  }

  List<Level> partitioning() {
    return partitioning;
  }

  public Map<String, String> properties() {
    return properties;
  }
}
