package io.carbyne.spark.catalyst.shim;

import java.util.List;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;

/** How Spark writes names in SQL, in folders and in the options of a write. */
public final class Spellings {

  /** The name of the folder of a partition whose value is null. */
  public static final String NULL_PARTITION = ExternalCatalogUtils.DEFAULT_PARTITION_NAME();

  /** The option in which a writer passes on its {@code clusterBy}. */
  public static final String CLUSTER_BY_OPTION = DataSourceUtils.CLUSTERING_COLUMNS_KEY();

  /** The option in which a writer passes on its {@code partitionBy}. */
  public static final String PARTITION_BY_OPTION = DataSourceUtils.PARTITIONING_COLUMNS_KEY();

  private Spellings() {}

  public static String quote(String identifier) {
    return QuotingUtils.quoteIdentifier(identifier);
  }

  /** A value as it stands in the name of a partition's folder. */
  public static String escapeForPath(String value) {
    return ExternalCatalogUtils.escapePathName(value);
  }

  /** The columns in the value of {@link #PARTITION_BY_OPTION}. */
  public static List<String> partitionColumns(String option) {
    return Scala.list(DataSourceUtils.decodePartitioningColumns(option));
  }
}
