package io.carbyne.spark.catalyst.write;

import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.catalyst.shim.CachedTables;
import io.carbyne.spark.catalyst.shim.Scala;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.connector.catalog.DelegatingCatalogExtension;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableWritePrivilege;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.Option;

/**
 * Keeps the options of {@code DataFrameWriter.insertInto}. Unless the writer names a format, Spark
 * drops them for a table of {@code spark_catalog}, and an overwrite of a few rows would replace
 * them all. It keeps them for any other catalog, so that one call gets the table under this second
 * name of {@code spark_catalog}.
 */
public final class InsertIntoCatalog extends DelegatingCatalogExtension {
  private static final String NAME = "carbyne_insert_into";

  @Override
  public String name() {
    return NAME;
  }

  /** Spark's own delegation drops the privileges, by which the catalog knows a write's table. */
  @Override
  public Table loadTable(Identifier name, Set<TableWritePrivilege> privileges)
      throws NoSuchTableException {
    return ((TableCatalog) delegate).loadTable(name, privileges);
  }

  /**
   * Gives a Carbyne table of {@code spark_catalog} its second name, and leaves any other as it is.
   */
  static List<String> route(SparkSession spark, List<String> parts) {
    if (TableName.find(spark, parts).isEmpty()) {
      return parts;
    }
    TableName name = TableName.resolve(spark, parts);
    if (name.isInNamedCatalog()) {
      return parts;
    }
    String key = "spark.sql.catalog." + NAME;
    spark.conf().set(key, InsertIntoCatalog.class.getName());
    InsertIntoCatalog alias =
        (InsertIntoCatalog) spark.sessionState().catalogManager().catalog(NAME);
    alias.setDelegateCatalog(name.catalog());
    return CachedTables.nameOf(NAME, name.identifier());
  }

  /** Gives the write its table's real name back, by which Spark finds what it has cached. */
  public static LogicalPlan restoreName(LogicalPlan plan) {
    if (plan instanceof V2WriteCommand write
        && write.table() instanceof DataSourceV2Relation relation
        && Scala.optional(relation.catalog()).orElse(null) instanceof InsertIntoCatalog alias) {
      return (LogicalPlan)
          write.withNewTable(
              DataSourceV2Relation.create(
                  relation.table(), Option.apply(alias.delegate), relation.identifier()));
    }
    return plan;
  }
}
