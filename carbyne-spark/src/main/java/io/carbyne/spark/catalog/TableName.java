package io.carbyne.spark.catalog;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.spark.catalyst.shim.CachedTables;
import io.carbyne.spark.catalyst.shim.Catalogs;
import io.carbyne.spark.table.SparkTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.StagingTableCatalog;
import org.apache.spark.sql.connector.catalog.SupportsNamespaces;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A table's name, with the session's current catalog and database filled in. */
public record TableName(CatalogPlugin catalog, Identifier identifier) {
  private static final Logger LOG = LoggerFactory.getLogger(TableName.class);

  public static TableName resolve(SparkSession spark, List<String> parts) {
    Map.Entry<CatalogPlugin, Identifier> found = Catalogs.resolve(spark, parts);
    return new TableName(found.getKey(), found.getValue());
  }

  /** The Carbyne table that a statement names, if it names one. A temporary view hides a table. */
  public static Optional<SparkTable> find(SparkSession spark, List<String> parts) {
    return findAny(spark, parts).flatMap(SparkTable::of);
  }

  /** Like {@link #find}, but for a table of any format. */
  public static Optional<Table> findAny(SparkSession spark, List<String> parts) {
    return Catalogs.isTemporaryView(spark, parts) ? Optional.empty() : resolve(spark, parts).load();
  }

  /**
   * Returns the Carbyne tables in the same database as a name. An unreadable table is skipped with
   * a warning, so that it does not hide the others.
   */
  public static List<SparkTable> readableBeside(SparkSession spark, List<String> parts) {
    TableName place = resolve(spark, parts);
    try {
      return Stream.of(((TableCatalog) place.catalog).listTables(place.identifier.namespace()))
          // Temporary views are listed too, with no database.
          .filter(identifier -> identifier.namespace().length > 0)
          .flatMap(identifier -> new TableName(place.catalog, identifier).loadIfReadable().stream())
          .toList();
    } catch (NoSuchNamespaceException e) {
      throw new CarbyneException(
          ErrorCode.NOT_FOUND,
          "There is no database %s. SHOW DATABASES lists those that there are."
              .formatted(String.join(".", place.identifier.namespace())),
          e);
    }
  }

  private Optional<SparkTable> loadIfReadable() {
    try {
      return catalog instanceof CarbyneTables ours ? ours.findOurs(identifier) : Optional.empty();
    } catch (UnreadableTableException e) {
      LOG.warn("Passing over {}: {}", identifier, e.getMessage());
      return Optional.empty();
    }
  }

  public static SparkTable require(SparkSession spark, List<String> parts) {
    return find(spark, parts)
        .orElseThrow(
            () ->
                new CarbyneException(
                    ErrorCode.NOT_FOUND,
                    (exists(spark, parts)
                            ? "%s is not a Carbyne table. Copy it to one with CREATE TABLE ... USING carbyne AS SELECT."
                            : "There is no table %s. SHOW TABLES lists those that there are.")
                        .formatted(String.join(".", parts))));
  }

  /** Whether its catalog holds only Carbyne's tables, so that no format need be given. */
  public boolean isInNamedCatalog() {
    return catalog instanceof CarbyneTables && !Catalogs.isSessionCatalog(catalog);
  }

  public void checkCatalogIsOurs() {
    if (!(catalog instanceof CarbyneTables)) {
      throw CarbyneException.invalid(
          "The catalog %s is not Carbyne's, so it cannot hold the Carbyne table %s. Add a catalog of"
              + " the class io.carbyne.spark.CarbyneCatalog, and create the table there.",
          catalog.name(), identifier);
    }
  }

  public StagedTable stageCreate(TableInfo info) {
    checkCatalogIsOurs();
    try {
      return ((StagingTableCatalog) catalog).stageCreate(identifier, info);
    } catch (TableAlreadyExistsException | NoSuchNamespaceException e) {
      throw new CarbyneException(ErrorCode.INVALID_ARGUMENT, String.valueOf(e.getMessage()), e);
    }
  }

  public static boolean exists(SparkSession spark, List<String> parts) {
    return Catalogs.isTemporaryView(spark, parts) || resolve(spark, parts).load().isPresent();
  }

  /** The dropped tables of this name's catalog. Refuses another catalog, and a missing database. */
  public TableDrops drops() {
    if (!(catalog instanceof CarbyneTables ours)) {
      throw CarbyneException.invalid(
          "The catalog %s is not Carbyne's, so it keeps no dropped tables.", catalog.name());
    } else if (!hasDatabase()) {
      throw new CarbyneException(
          ErrorCode.NOT_FOUND,
          "There is no database %s. SHOW DATABASES lists those that there are."
              .formatted(String.join(".", identifier.namespace())));
    }
    return ours.drops();
  }

  /** Whether this is a name in a database of one of Carbyne's catalogs, and not a path. */
  public boolean hasDatabase() {
    return catalog instanceof CarbyneTables
        && identifier.namespace().length == 1
        && !NamedTables.isPath(identifier)
        && ((SupportsNamespaces) catalog).namespaceExists(identifier.namespace());
  }

  public String database() {
    return identifier.namespace()[0];
  }

  /** Whether a table of any format, or a view, has this name. It need not be readable. */
  public boolean isTaken() {
    return ((TableCatalog) catalog).tableExists(identifier);
  }

  Optional<Table> load() {
    return Catalogs.load(catalog, identifier);
  }

  /** Refreshes Spark's cache of a table that has changed, if the table is cached. */
  public static void refresh(SparkSession spark, List<String> parts) {
    TableName name = resolve(spark, parts);
    CachedTables.refresh(CachedTables.nameOf(name.catalog.name(), name.identifier));
  }
}
