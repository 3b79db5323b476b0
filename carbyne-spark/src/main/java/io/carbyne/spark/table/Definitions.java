package io.carbyne.spark.table;

import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.meta.Names;
import io.carbyne.core.meta.PartitionField;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.Transform;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.storage.Storage;
import io.carbyne.spark.carbondata.IgnoredProperties;
import io.carbyne.spark.catalyst.shim.Sessions;
import io.carbyne.spark.catalyst.shim.SparkNames;
import io.carbyne.spark.catalyst.shim.Types;
import io.carbyne.spark.data.NewFields;
import io.carbyne.spark.data.SparkTypes;
import io.carbyne.spark.options.WriteOptions;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** Converts between table definitions and Spark's description of a CREATE TABLE. */
public final class Definitions {

  /** The properties in which Spark records a table's format and location. */
  private static final Set<String> OF_THE_CATALOG =
      Set.of(
          TableCatalog.PROP_PROVIDER,
          TableCatalog.PROP_LOCATION,
          TableCatalog.PROP_EXTERNAL,
          TableCatalog.PROP_IS_MANAGED_LOCATION,
          "path");

  private Definitions() {}

  public static TableDefinition of(TableInfo info, int firstFieldId) {
    // A query reports a char or varchar as a string, with the declared type in its metadata.
    StructType declared = Types.asDeclared(info.schema());
    TableDefinition definition = TableDefinition.of(new NewFields(firstFieldId).schema(declared));
    for (var partition : levels(info.partitions())) {
      Transform transform = Names.parse("partition transform", partition.name(), Transform.class);
      definition = definition.partitionedBy(partition.references()[0].fieldNames()[0], transform);
    }
    for (PartitionField level : definition.partitioning()) {
      if (level.column().isCollated()) {
        throw CarbyneException.invalid(
            "Column %s has a collation, so it cannot partition the table. Use UTF8_BINARY.",
            level.column().name());
      }
    }
    IgnoredProperties.warn(info.properties().keySet());
    return definition.withProperties(ownProperties(info));
  }

  /** Fails unless everything that a statement declares matches the existing table. */
  public static void checkDescribes(TableInfo info, TableHandle table) {
    checkDescribes(info, table.snapshot().definition(), table.storage());
  }

  /**
   * Fails unless the location, partitions and properties in a write's options match the existing
   * table.
   */
  public static void checkOptionsDescribe(WriteOptions options, SparkTable table) {
    Storage place = table.source().table().storage();
    if (options.path().map(Locations::resolve).filter(path -> !path.equals(place)).isPresent()) {
      throw CarbyneException.invalid(
          "%s is at %s, and not at %s. Give either its name or a path.",
          table.name(), place.location(), options.path().get());
    }
    checkDescribes(describe(options, new Column[0]), table.definition(), place);
  }

  /** The table that a write's options would create. */
  public static TableInfo describe(WriteOptions options, Column[] columns) {
    Map<String, String> properties = new HashMap<>(options.properties());
    properties.put(TableCatalog.PROP_PROVIDER, SparkTable.FORMAT);
    options.path().ifPresent(path -> properties.put(TableCatalog.PROP_LOCATION, path));
    return new TableInfo.Builder()
        .withColumns(columns)
        .withProperties(properties)
        .withPartitions(
            options
                .partitions()
                .toArray(org.apache.spark.sql.connector.expressions.Transform[]::new))
        .build();
  }

  private static void checkDescribes(TableInfo info, TableDefinition actual, Storage place) {
    StructType columns = SparkTypes.of(actual.schema());
    Map<String, String> properties = ownProperties(info);
    properties.remove(TableCatalog.PROP_OWNER);
    boolean fits =
        (info.columns().length == 0
                || DataType.equalsIgnoreCaseAndNullability(info.schema(), columns))
            && (levels(info.partitions()).isEmpty()
                || levels(info.partitions())
                    .toString()
                    .equalsIgnoreCase(levels(transforms(actual)).toString()))
            && actual
                .withProperties(properties)
                .describeProperties()
                .equals(actual.describeProperties());
    if (!fits) {
      throw CarbyneException.invalid(
          "The table at %s has the columns (%s), the partitions %s and the properties %s. Give the"
              + " same, or leave them out.",
          place.location(),
          columns.toDDL(),
          Arrays.toString(transforms(actual)),
          actual.describeProperties());
    }
  }

  private static Map<String, String> ownProperties(TableInfo info) {
    Map<String, String> own = new HashMap<>();
    info.properties().forEach((key, value) -> own.put(key.replaceFirst("^option\\.", ""), value));
    own.keySet().removeAll(OF_THE_CATALOG);
    own.keySet().removeIf(IgnoredProperties::includes);
    LayoutClauses.addProperties(info.partitions(), own);
    return own;
  }

  /** The transforms that are levels of partitions. */
  public static List<org.apache.spark.sql.connector.expressions.Transform> levels(
      org.apache.spark.sql.connector.expressions.Transform[] transforms) {
    return Stream.of(transforms).filter(transform -> !LayoutClauses.isOne(transform)).toList();
  }

  static org.apache.spark.sql.connector.expressions.Transform[] transforms(TableDefinition table) {
    return Stream.concat(
            table.partitioning().stream().map(Definitions::transform),
            LayoutClauses.of(table).stream())
        .toArray(org.apache.spark.sql.connector.expressions.Transform[]::new);
  }

  private static org.apache.spark.sql.connector.expressions.Transform transform(
      PartitionField level) {
    String column = SparkNames.quote(level.column().name());
    return switch (level.transform()) {
      case IDENTITY -> Expressions.identity(column);
      case HOURS -> Expressions.hours(column);
      case DAYS -> Expressions.days(column);
      case MONTHS -> Expressions.months(column);
      case YEARS -> Expressions.years(column);
    };
  }

  /** Refuses to put a new table among another format's files, whose clean-up would delete ours. */
  public static void checkPlace(Storage place) {
    ForeignTables.refuse(
        new Path(Locations.uri(place)), Sessions.hadoopSettings(SparkSession.active()));
  }
}
