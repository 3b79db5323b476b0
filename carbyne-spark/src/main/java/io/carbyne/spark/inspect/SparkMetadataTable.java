package io.carbyne.spark.inspect;

import io.carbyne.core.connect.MetadataTable;
import io.carbyne.core.meta.Names;
import io.carbyne.spark.data.SparkTypes;
import io.carbyne.spark.options.TableOptions;
import io.carbyne.spark.read.ScanSource;
import io.carbyne.spark.table.SparkTable;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** A metadata table, such as {@code db.t.files}, of one version of its owner. */
public record SparkMetadataTable(MetadataTable kind, ScanSource owner) implements SupportsRead {
  /**
   * The metadata table that a name stands for, if any.
   *
   * @param owners loads a table of the same catalog, if it is Carbyne's
   */
  public static Optional<Table> find(
      Identifier name, Function<Identifier, Optional<SparkTable>> owners) {
    String[] owner = name.namespace();
    return MetadataTable.named(name.name())
        .filter(kind -> owner.length == 2)
        .flatMap(
            kind ->
                owners
                    .apply(Identifier.of(new String[] {owner[0]}, owner[1]))
                    .map(table -> new SparkMetadataTable(kind, table.source())));
  }

  @Override
  public String name() {
    return owner.name() + "." + kind.name().toLowerCase(Locale.ROOT);
  }

  /** Reporting a version makes Spark reload the table for each run of a query. */
  @Override
  public String version() {
    return Long.toString(owner.snapshot().version());
  }

  @Override
  public Column[] columns() {
    return SparkTypes.columns(kind.schema());
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_READ);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    for (String key : options.keySet()) {
      Names.among(
          "option of a metadata table named",
          key,
          List.of(TableOptions.VERSION_AS_OF, TableOptions.TIMESTAMP_AS_OF));
    }
    return new MetadataScanBuilder(
        name(), SparkTypes.of(kind.schema()), kind.scan(owner.table(), owner.snapshot()));
  }

  @Override
  public String toString() {
    return name();
  }
}
