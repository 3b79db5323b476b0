package io.carbyne.spark.catalyst.shim;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.CatalogV2Util;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.write.RowLevelOperationTable;
import scala.Option;
import scala.Tuple2;

/** Finds catalogs and tables as Spark's analyzer does. */
public final class Catalogs {

  private Catalogs() {}

  /**
   * The catalog and the identifier that a name has, given the session's current catalog and
   * database.
   */
  public static Map.Entry<CatalogPlugin, Identifier> resolve(
      SparkSession spark, List<String> parts) {
    Tuple2<CatalogPlugin, Identifier> found =
        spark.sessionState().analyzer().CatalogAndIdentifier().unapply(Scala.seq(parts)).get();
    return Map.entry(found._1(), found._2());
  }

  public static CatalogPlugin current(SparkSession spark) {
    return spark.sessionState().catalogManager().currentCatalog();
  }

  public static boolean isSessionCatalog(CatalogPlugin catalog) {
    return CatalogV2Util.isSessionCatalog(catalog);
  }

  public static boolean isTemporaryView(SparkSession spark, List<String> parts) {
    return spark.sessionState().catalog().isTempView(Scala.seq(parts));
  }

  public static Optional<Table> load(CatalogPlugin catalog, Identifier name) {
    return Scala.optional(CatalogV2Util.loadTable(catalog, name, Option.empty(), Option.empty()));
  }

  /**
   * The table inside the wrapper that Spark puts around the target of a DELETE, UPDATE or MERGE.
   */
  public static Table unwrap(Table table) {
    return table instanceof RowLevelOperationTable changed ? changed.table() : table;
  }
}
