package io.carbyne.spark.command;

import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.meta.Partition;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.table.PartitionSpec;
import io.carbyne.spark.table.SparkTable;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * DROP PARTITION and TRUNCATE ... PARTITION. A clause may give values for only some partition
 * columns.
 */
public record RemovePartitions(
    List<String> table,
    List<Map<String, @Nullable String>> clauses,
    boolean ifExists,
    String statement)
    implements Statement {

  @Override
  public List<Row> run(SparkSession spark) {
    SparkTable target = TableName.require(spark, table);
    TableHandle handle = target.forChange().recordedAs(statement);
    List<Partition> present = handle.partitions(target.source().snapshot());
    for (Map<String, @Nullable String> clause : clauses) {
      if (present.stream().noneMatch(chosen(target.definition(), clause)) && !ifExists) {
        throw new CarbyneException(
            ErrorCode.NOT_FOUND,
            "%s has no partition %s. SHOW PARTITIONS lists those that it has."
                .formatted(target, clause));
      }
    }
    handle.dropPartitions(
        definition -> {
          List<Predicate<Partition>> tests =
              clauses.stream().map(c -> chosen(definition, c)).toList();
          return partition -> tests.stream().anyMatch(test -> test.test(partition));
        });
    TableName.refresh(spark, table);
    return List.of();
  }

  private static Predicate<Partition> chosen(
      TableDefinition table, Map<String, @Nullable String> clause) {
    return PartitionSpec.parse(table, clause).partitions();
  }
}
