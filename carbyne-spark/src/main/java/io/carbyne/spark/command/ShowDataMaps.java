package io.carbyne.spark.command;

import io.carbyne.core.connect.TableDataMaps;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.DataMapCoverage;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.type.Field;
import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.table.SparkTable;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * SHOW DATAMAP, INDEXES or MATERIALIZED VIEWS.
 *
 * @param table the table's name, or empty for every table in the current database
 */
public record ShowDataMaps(List<String> table, Predicate<DataMap> wanted) implements Statement {
  @Override
  public StructType columns() {
    return new StructType()
        .add("Name", DataTypes.StringType)
        .add("Kind", DataTypes.StringType)
        .add("Coverage", DataTypes.StringType)
        .add("Size", DataTypes.LongType)
        .add("Definition", DataTypes.StringType)
        .add("Deferred", DataTypes.BooleanType)
        .add("Parts", DataTypes.IntegerType)
        .add("Table", DataTypes.StringType);
  }

  @Override
  public List<Row> run(SparkSession spark) {
    List<SparkTable> tables =
        table.isEmpty()
            ? TableName.readableBeside(spark, List.of("any"))
            : List.of(TableName.require(spark, table));
    return tables.stream()
        .sorted(Comparator.comparing(SparkTable::name))
        .flatMap(
            owner ->
                owner.source().snapshot().derived().dataMaps().stream()
                    .filter(wanted)
                    .sorted(Comparator.comparing(DataMap::name))
                    .map(dataMap -> row(owner, dataMap)))
        .toList();
  }

  private static Row row(SparkTable owner, DataMap dataMap) {
    Snapshot snapshot = owner.source().snapshot();
    DataMapCoverage covered = owner.source().table().dataMaps().coverage(snapshot, dataMap);
    long files =
        snapshot.liveSegments().stream().mapToLong(segment -> segment.live().files()).sum();
    long rows = snapshot.liveSegments().stream().mapToLong(segment -> segment.live().rows()).sum();
    String coverage =
        "%s%% (%s of %s files)"
            .formatted(rows == 0 ? 100 : 100 * covered.rows() / rows, covered.dataFiles(), files);
    return RowFactory.create(
        dataMap.name(),
        dataMap.kind(),
        coverage,
        covered.bytes(),
        dataMap.isIndex() ? definition(snapshot, dataMap) : dataMap.query(),
        dataMap.deferred(),
        covered.derivedFiles(),
        owner.name());
  }

  private static String definition(Snapshot snapshot, DataMap index) {
    Map<Integer, Field> fields = snapshot.definition().schema().byId();
    String columns =
        index.columnIds().stream()
            .map(fields::get)
            .filter(Objects::nonNull)
            .map(Field::name)
            .collect(Collectors.joining(","));
    return Stream.concat(
            Stream.of(Map.entry(TableDataMaps.INDEX_COLUMNS, columns)),
            new TreeMap<>(index.properties()).entrySet().stream())
        .map(property -> "'%s'='%s'".formatted(property.getKey(), property.getValue()))
        .collect(Collectors.joining(", "));
  }
}
