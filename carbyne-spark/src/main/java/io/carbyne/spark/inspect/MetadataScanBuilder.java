package io.carbyne.spark.inspect;

import io.carbyne.core.connect.MetadataScan;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.SortDirection;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownTopN;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.types.StructType;

/**
 * Tells the core a query's bounds, so that a long history is not read whole. Spark still applies
 * all of them.
 */
final class MetadataScanBuilder implements SupportsPushDownV2Filters, SupportsPushDownTopN {
  private final String name;
  private final StructType columns;
  private MetadataScan scan;

  MetadataScanBuilder(String name, StructType columns, MetadataScan scan) {
    this.name = name;
    this.columns = columns;
    this.scan = scan;
  }

  @Override
  public Predicate[] pushPredicates(Predicate[] predicates) {
    for (Predicate predicate : predicates) {
      // Spark moves the column of a comparison to the left.
      if (predicate.children().length == 2
          && predicate.children()[0] instanceof NamedReference column
          && predicate.children()[1] instanceof Literal<?> constant
          && constant.value() instanceof Long bound) {
        scan =
            switch (predicate.name()) {
              case "=" -> scan.within(column.describe(), bound, bound);
              case ">", ">=" -> scan.within(column.describe(), bound, Long.MAX_VALUE);
              case "<", "<=" -> scan.within(column.describe(), Long.MIN_VALUE, bound);
              default -> scan;
            };
      }
    }
    return predicates;
  }

  @Override
  public Predicate[] pushedPredicates() {
    return new Predicate[0];
  }

  /** Spark offers this only where no condition is left for it to apply. */
  @Override
  public boolean pushTopN(SortOrder[] order, int limit) {
    if (order[0].direction() == SortDirection.DESCENDING
        && order[0].expression() instanceof NamedReference column) {
      scan = scan.highest(column.describe(), limit);
    }
    return false;
  }

  @Override
  public Scan build() {
    return new SparkMetadataScan(name, columns, scan);
  }
}
