package io.carbyne.core.meta;

import static java.util.stream.Collectors.joining;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Value;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Everything about a table but its rows.
 *
 * @param id new whenever the table is created or replaced
 * @param initialDefaults by column id, its value in the rows from before it was added
 */
public record TableDefinition(
    String id,
    Schema schema,
    List<PartitionField> partitioning,
    List<Field> sortColumns,
    TableProperties properties,
    Map<Integer, Value> initialDefaults)
    implements Serializable {
  private static final int MAX_FIELDS = 10_000;
  private static final int MAX_PARTITION_LEVELS = 32;

  public TableDefinition {
    partitioning = List.copyOf(partitioning);
    sortColumns = List.copyOf(sortColumns);
    initialDefaults = Map.copyOf(initialDefaults);
  }

  /** A new table with no partitions and no properties. */
  public static TableDefinition of(Schema schema) {
    return new TableDefinition(
            UUID.randomUUID().toString(),
            schema,
            List.of(),
            List.of(),
            TableProperties.NONE,
            Map.of())
        .withSchema(schema, Map.of());
  }

  /** The column of this name, in any letter case. */
  public Field column(String name) {
    return Columns.find(schema.fields(), name);
  }

  /** Whether it stands for a stream's source, and so has no rows of its own. */
  public boolean isSource() {
    return SourceProperties.isSource(properties.values());
  }

  /** Refuses a table that only describes a stream's source. */
  public void requireRows(String name) {
    if (isSource()) {
      throw CarbyneException.invalid(
          "%s describes a stream's source, and has no rows. Read it in CREATE STREAM, and query the sink.",
          name);
    }
  }

  /** As {@link #withProperty}, for a table that exists. */
  public TableDefinition altered(String key, @Nullable String value) {
    TableDefinition changed = withProperty(key, value);
    if (changed.isSource() && !isSource()) {
      throw CarbyneException.invalid(
          "A table cannot be turned into a stream's source, since its rows could no longer be read."
              + " Create the source as a table of its own, or follow this one with readStream.");
    }
    return changed;
  }

  public Optional<PrimaryKey> primaryKey() {
    return PrimaryKey.of(this);
  }

  /** For writing rows whose keys are known to be unique already. */
  public TableDefinition withoutKey() {
    return withProperties(
        properties
            .with(PrimaryKey.COLUMNS, null)
            .with(PrimaryKey.SEQUENCE, null)
            .with(PrimaryKey.ON_DUPLICATE, null));
  }

  public SortScope sortScope() {
    return sortColumns.isEmpty() ? SortScope.NO_SORT : properties.sortScope();
  }

  /** The properties as a user would set them. */
  public Map<String, String> describeProperties() {
    Map<String, String> described = new TreeMap<>(properties.values());
    if (!sortColumns.isEmpty()) {
      described.put(
          TableProperties.SORT_COLUMNS,
          sortColumns.stream().map(Field::name).collect(joining(",")));
      described.put(TableProperties.SORT_SCOPE, sortScope().name());
    }
    return described;
  }

  /** Adds a level to the partitioning of a table that is not yet created. */
  public TableDefinition partitionedBy(String column, Transform transform) {
    PartitionField level = new PartitionField(column(column), transform);
    if (partitioning.stream().anyMatch(other -> other.name().equalsIgnoreCase(level.name()))) {
      throw CarbyneException.invalid("The partition %s is given twice. Remove one.", level.name());
    }
    if (partitioning.size() == MAX_PARTITION_LEVELS) {
      throw CarbyneException.pastLimit(
          "The limit is %s levels of partitions. Use sort columns for the rest.",
          MAX_PARTITION_LEVELS);
    }
    List<PartitionField> levels = new ArrayList<>(partitioning);
    levels.add(level);
    return new TableDefinition(id, schema, levels, sortColumns, properties, initialDefaults);
  }

  public TableDefinition withProperties(Map<String, String> values) {
    TableDefinition result = this;
    List<Map.Entry<String, String>> entries = new ArrayList<>(values.entrySet());
    // STREAMING goes first, since it decides which other keys the table accepts.
    entries.sort(
        Comparator.comparing(
            entry -> !entry.getKey().strip().equalsIgnoreCase(SourceProperties.STREAMING)));
    for (Map.Entry<String, String> entry : entries) {
      result = result.withProperty(entry.getKey(), entry.getValue());
    }
    return result;
  }

  /** Sets a property or, given null, removes it. */
  public TableDefinition withProperty(String key, @Nullable String value) {
    String canonical = TableProperties.canonical(isSource() ? SourceProperties.keyOf(key) : key);
    if (value != null) {
      ForeignProperties.refuse(canonical);
      if (isSource()
          && PrimaryKey.PROPERTIES.stream()
              .anyMatch(name -> canonical.equalsIgnoreCase(SourceProperties.PREFIX + name))) {
        throw CarbyneException.invalid(
            "A stream's source has no rows, so it cannot have a %s. Give that to the table that the stream writes.",
            canonical.substring(SourceProperties.PREFIX.length()));
      }
      if (!isSource() && canonical.startsWith(SourceProperties.PREFIX)) {
        throw CarbyneException.invalid(
            "%s describes a stream's source, and this table is none. Create a source with 'streaming'='source', or give a property of your own another prefix.",
            key);
      }
    }
    if (canonical.equals(MaintenanceSetting.EXPIRE_AFTER.name()) && value != null) {
      PartitionExpiry.requireFit(this);
    }
    return canonical.equals(TableProperties.SORT_COLUMNS)
        ? new TableDefinition(
            id, schema, partitioning, parseSortColumns(value), properties, initialDefaults)
        : withProperties(
            properties.with(
                canonical, value == null ? null : PrimaryKey.canonical(schema, canonical, value)));
  }

  public TableDefinition withProperties(TableProperties changed) {
    return new TableDefinition(id, schema, partitioning, sortColumns, changed, initialDefaults);
  }

  private List<Field> parseSortColumns(@Nullable String names) {
    if (names == null || names.isBlank()) {
      return List.of();
    }
    List<Field> columns = new ArrayList<>();
    for (String name : names.split(",", -1)) {
      Field column = column(name.strip());
      if (column.type().isNested() || columns.contains(column)) {
        throw CarbyneException.invalid(
            "SORT_COLUMNS cannot have %s, which is %s. Remove it.",
            column.name(), column.type().isNested() ? "of a nested type" : "there twice");
      }
      columns.add(column);
    }
    return columns;
  }

  /**
   * Partitions and sort columns follow their columns by id. A dropped column is removed from the
   * sort columns.
   */
  TableDefinition withSchema(Schema changed, Map<Integer, Value> addedDefaults) {
    Map<Integer, Field> fields = changed.byId();
    if (fields.size() > MAX_FIELDS) {
      throw CarbyneException.pastLimit(
          "The table would have %s columns and nested fields, past the limit of %s. Use a map.",
          fields.size(), MAX_FIELDS);
    }
    if (fields.isEmpty()) {
      throw CarbyneException.invalid("A table needs at least one column. Add one.");
    }
    Columns.checkDistinct(changed.fields());
    List<PartitionField> levels = new ArrayList<>();
    for (PartitionField level : partitioning) {
      Field column = fields.get(level.column().id());
      if (column == null) {
        throw CarbyneException.invalid(
            "Column %s cannot be dropped: the table is partitioned by it. Copy the rest to a new"
                + " table.",
            level.column().name());
      }
      levels.add(new PartitionField(column, level.transform()));
    }
    List<Field> sorted =
        sortColumns.stream().map(Field::id).filter(fields::containsKey).map(fields::get).toList();
    Map<Integer, Value> defaults = new HashMap<>(addedDefaults);
    SchemaMapping mapping = new SchemaMapping(schema, changed, Map.of());
    initialDefaults.forEach(
        (column, value) -> {
          if (fields.containsKey(column)) {
            defaults.put(column, mapping.toCurrent(column, value));
          }
        });
    return new TableDefinition(
        id, changed, levels, sorted, PrimaryKey.following(properties, schema, changed), defaults);
  }
}
