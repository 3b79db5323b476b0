package io.carbyne.core.meta;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Value;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Everything about a table but its rows.
 *
 * @param id new whenever the table is created or replaced
 * @param clusterColumns what new files are clustered by. A table has these or sort columns, and
 *     never both
 * @param initialDefaults by column id, its value in the rows from before it was added
 */
public record TableDefinition(
    String id,
    Schema schema,
    List<PartitionField> partitioning,
    List<Field> sortColumns,
    List<Field> clusterColumns,
    @Nullable Bucketing bucketing,
    TableProperties properties,
    Map<Integer, Value> initialDefaults)
    implements Serializable {
  private static final int MAX_FIELDS = 10_000;
  private static final int MAX_PARTITION_LEVELS = 32;
  private static final int MAX_CLUSTER_COLUMNS = 8;

  public TableDefinition {
    partitioning = List.copyOf(partitioning);
    sortColumns = List.copyOf(sortColumns);
    clusterColumns = List.copyOf(clusterColumns);
    initialDefaults = Map.copyOf(initialDefaults);
    if (!sortColumns.isEmpty() && !clusterColumns.isEmpty()) {
      throw CarbyneException.invalid(
          "A table is either sorted or clustered, so it cannot have both SORT_COLUMNS and CLUSTER BY. Give one of them. To switch, first unset SORT_COLUMNS, or say CLUSTER BY NONE.");
    } else if (clusterColumns.size() > MAX_CLUSTER_COLUMNS) {
      throw CarbyneException.pastLimit(
          "The limit is %s columns in CLUSTER BY, since each one weakens the others. Use indexes for the rest.",
          MAX_CLUSTER_COLUMNS);
    }
  }

  /** A new table with no partitions and no properties. */
  public static TableDefinition of(Schema schema) {
    return new TableDefinition(
            UUID.randomUUID().toString(),
            schema,
            List.of(),
            List.of(),
            List.of(),
            null,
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

  /** Over how many rows a write sorts or clusters. */
  public SortScope sortScope() {
    if (!clusterColumns.isEmpty()) {
      // A task's own rows are often too few pages to be cut up by several columns.
      return properties.sortScope(SortScope.GLOBAL_SORT);
    }
    return sortColumns.isEmpty() ? SortScope.NO_SORT : properties.sortScope(SortScope.LOCAL_SORT);
  }

  /** The properties as a user would set them. */
  public Map<String, String> describeProperties() {
    Map<String, String> described = new TreeMap<>(properties.values());
    if (!sortColumns.isEmpty()) {
      described.put(TableProperties.SORT_COLUMNS, Columns.join(sortColumns));
      described.put(TableProperties.SORT_SCOPE, sortScope().name());
    }
    if (!clusterColumns.isEmpty()) {
      described.put(TableProperties.CLUSTER_COLUMNS, Columns.join(clusterColumns));
    }
    if (bucketing != null) {
      described.putAll(bucketing.properties());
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
    return new TableDefinition(
        id, schema, levels, sortColumns, clusterColumns, bucketing, properties, initialDefaults);
  }

  private TableDefinition bucketedBy(Bucketing buckets) {
    return new TableDefinition(
        id,
        schema,
        partitioning,
        sortColumns,
        clusterColumns,
        buckets,
        properties,
        initialDefaults);
  }

  private TableDefinition orderedBy(List<Field> sorted, List<Field> clustered) {
    return new TableDefinition(
        id, schema, partitioning, sorted, clustered, bucketing, properties, initialDefaults);
  }

  /** Sets the properties of a table that is not yet created. */
  public TableDefinition withProperties(Map<String, String> values) {
    TableDefinition result = this;
    List<Map.Entry<String, String>> entries = new ArrayList<>(values.entrySet());
    // STREAMING goes first, since it decides which other keys the table accepts.
    entries.sort(
        Comparator.comparing(
            entry -> !entry.getKey().strip().equalsIgnoreCase(SourceProperties.STREAMING)));
    Map<String, String> buckets = new HashMap<>();
    for (Map.Entry<String, String> entry : entries) {
      String key = entry.getKey().strip().toUpperCase(Locale.ROOT);
      if (Bucketing.isProperty(key) && !result.isSource()) {
        buckets.put(key, entry.getValue());
      } else {
        result = result.withProperty(entry.getKey(), entry.getValue());
      }
    }
    return buckets.isEmpty() ? result : result.bucketedBy(Bucketing.parse(schema, buckets));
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
    return switch (canonical) {
      case TableProperties.SORT_COLUMNS ->
          orderedBy(Columns.atomic(schema, canonical, Columns.split(value)), clusterColumns);
      case TableProperties.CLUSTER_COLUMNS ->
          orderedBy(sortColumns, Columns.atomic(schema, canonical, Columns.split(value)));
      case Bucketing.COLUMNS, Bucketing.NUMBER -> {
        if (!Objects.equals(value, describeProperties().get(canonical))) {
          throw CarbyneException.invalid(
              "%s cannot change, because a table's buckets are fixed when it is created. Use REPLACE TABLE ... AS SELECT, or copy the rows to a new table.",
              canonical);
        }
        yield this;
      }
      default ->
          withProperties(
              properties.with(
                  canonical,
                  value == null ? null : PrimaryKey.canonical(schema, canonical, value)));
    };
  }

  public TableDefinition withProperties(TableProperties changed) {
    return new TableDefinition(
        id, schema, partitioning, sortColumns, clusterColumns, bucketing, changed, initialDefaults);
  }

  /**
   * The layout follows its columns by id. A dropped column is removed from the sort or cluster
   * columns.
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

    Map<Integer, Value> defaults = new HashMap<>(addedDefaults);
    SchemaMapping mapping = new SchemaMapping(schema, changed, Map.of());
    initialDefaults.forEach(
        (column, value) -> {
          if (fields.containsKey(column)) {
            defaults.put(column, mapping.toCurrent(column, value));
          }
        });
    return new TableDefinition(
        id,
        changed,
        levels,
        kept(sortColumns, fields),
        kept(clusterColumns, fields),
        bucketing == null ? null : bucketing.following(fields),
        PrimaryKey.following(properties, schema, changed),
        defaults);
  }

  private static List<Field> kept(List<Field> columns, Map<Integer, Field> fields) {
    return columns.stream().map(Field::id).filter(fields::containsKey).map(fields::get).toList();
  }
}
