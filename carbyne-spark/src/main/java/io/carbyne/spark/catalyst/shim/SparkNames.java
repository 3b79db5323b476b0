package io.carbyne.spark.catalyst.shim;

import java.util.List;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.LogicalExpressions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;

/**
 * Spark's conventions for quoted identifiers, partition folder names and internal write options.
 */
public final class SparkNames {

  /** The name of the folder of a partition whose value is null. */
  public static final String NULL_PARTITION = ExternalCatalogUtils.DEFAULT_PARTITION_NAME();

  /** The option in which a writer passes on its {@code clusterBy}. */
  public static final String CLUSTER_BY_OPTION = DataSourceUtils.CLUSTERING_COLUMNS_KEY();

  /** The option in which a writer passes on its {@code partitionBy}. */
  public static final String PARTITION_BY_OPTION = DataSourceUtils.PARTITIONING_COLUMNS_KEY();

  private SparkNames() {}

  public static String quote(String identifier) {
    return QuotingUtils.quoteIdentifier(identifier);
  }

  /** Escapes a value for use in the name of a partition's folder. */
  public static String escapeForPath(String value) {
    return ExternalCatalogUtils.escapePathName(value);
  }

  /** The columns in the value of {@link #PARTITION_BY_OPTION} or {@link #CLUSTER_BY_OPTION}. */
  public static List<String> partitionColumns(String option) {
    return Scala.list(DataSourceUtils.decodePartitioningColumns(option));
  }

  /** The CLUSTER BY of some columns, which has no public factory. */
  public static Transform clusterBy(List<String> columns) {
    return LogicalExpressions.clusterBy(
        columns.stream()
            .map(name -> Expressions.column(quote(name)))
            .toArray(NamedReference[]::new));
  }
}
