package io.carbyne.spark.table;

import io.carbyne.format.CarbyneException;
import io.carbyne.spark.catalyst.shim.Types;
import io.carbyne.spark.data.SparkTypes;
import io.carbyne.spark.options.TableOptions;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * A table that a DataFrame names by its path. It declares no write capability, because only then
 * does Spark pass every save mode on to the format.
 *
 * @param declared the columns that Spark was given: a reader's schema, or the schema of a writer's
 *     rows
 */
public record PathTable(Optional<SparkTable> existing, StructType declared)
    implements SupportsRead {

  @Override
  public String name() {
    return existing.map(SparkTable::name).orElse(SparkTable.FORMAT);
  }

  @Override
  public Column[] columns() {
    return existing.map(SparkTable::columns).orElse(new Column[0]);
  }

  @Override
  public Set<TableCapability> capabilities() {
    return existing.isPresent()
        ? Set.of(TableCapability.BATCH_READ, TableCapability.MICRO_BATCH_READ)
        : Set.of();
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    requireOwnColumns();
    return existing.orElseThrow().newScanBuilder(TableOptions.withoutTarget(options));
  }

  /** Fails if a reader gave a schema that differs from the table's, since it would be ignored. */
  public void requireOwnColumns() {
    StructType own = SparkTypes.of(existing.orElseThrow().definition().schema());
    if (!DataType.equalsIgnoreCaseAndNullability(
        Types.withoutLengths(declared), Types.withoutLengths(own))) {
      throw CarbyneException.invalid(
          "%s has the columns (%s), and cannot be read with another schema. Remove schema(...), and"
              + " select or cast what you need.",
          name(), own.toDDL());
    }
  }
}
