package io.carbyne.spark.table;

import io.carbyne.core.meta.Bucketing;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.TableProperties;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.type.Field;
import io.carbyne.spark.catalyst.shim.SparkNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.Transform;

/**
 * Converts CLUSTER BY and the clauses for buckets, which Spark passes among a table's partitions,
 * to and from the table properties that mean the same.
 */
final class LayoutClauses {
  private static final String CLUSTER_BY = "cluster_by";
  private static final Set<String> NAMES = Set.of(CLUSTER_BY, "bucket", "sorted_bucket");

  private LayoutClauses() {}

  static boolean isOne(Transform transform) {
    return NAMES.contains(transform.name().toLowerCase(Locale.ROOT));
  }

  /** Adds the properties that the clauses among some transforms stand for. */
  static void addProperties(Transform[] transforms, Map<String, String> properties) {
    for (Transform clause : Stream.of(transforms).filter(LayoutClauses::isOne).toList()) {
      // The arguments are the columns of a cluster. Those of buckets are a count and columns, or,
      // with SORTED BY, columns, a count and sort columns.
      List<NamedReference> before = new ArrayList<>();
      List<NamedReference> after = new ArrayList<>();
      String count = null;
      for (var argument : clause.arguments()) {
        if (argument instanceof NamedReference column) {
          (count == null ? before : after).add(column);
        } else {
          count = String.valueOf(((Literal<?>) argument).value());
        }
      }
      if (clause.name().equalsIgnoreCase(CLUSTER_BY)) {
        put(properties, TableProperties.CLUSTER_COLUMNS, names(before));
      } else {
        put(properties, Bucketing.NUMBER, count == null ? "" : count);
        put(properties, Bucketing.COLUMNS, names(before.isEmpty() ? after : before));
        if (!before.isEmpty() && !after.isEmpty()) {
          put(properties, TableProperties.SORT_COLUMNS, names(after));
        }
      }
    }
  }

  private static void put(Map<String, String> properties, String key, String value) {
    properties.forEach(
        (other, given) -> {
          if (other.strip().equalsIgnoreCase(key)
              && !given.replace(" ", "").equalsIgnoreCase(value.replace(" ", ""))) {
            throw CarbyneException.invalid(
                "The table's %s is given as both '%s' and '%s'. Give it once. A table has one set of buckets, which may have several columns, as in bucket(8, a, b).",
                key, given, value);
          }
        });
    properties.put(key, value);
  }

  /** Some columns as a property lists them. */
  static String names(List<NamedReference> columns) {
    for (NamedReference column : columns) {
      if (column.fieldNames().length > 1 || column.fieldNames()[0].contains(",")) {
        throw CarbyneException.invalid(
            "A table cannot be clustered or bucketed by %s, which is a nested field or has a comma in its name. Give it a column of its own, with a plain name.",
            column);
      }
    }
    return columns.stream().map(column -> column.fieldNames()[0]).collect(Collectors.joining(","));
  }

  /**
   * The clause that follows a table's partitions. Spark lets CLUSTER BY go with neither partitions
   * nor buckets, so there only the property shows it.
   */
  static Optional<Transform> of(TableDefinition table) {
    Bucketing buckets = table.bucketing();
    if (buckets != null) {
      return Optional.of(
          Expressions.bucket(
              buckets.count(),
              buckets.columns().stream()
                  .map(column -> SparkNames.quote(column.name()))
                  .toArray(String[]::new)));
    }
    return table.clusterColumns().isEmpty() || !table.partitioning().isEmpty()
        ? Optional.empty()
        : Optional.of(
            SparkNames.clusterBy(table.clusterColumns().stream().map(Field::name).toList()));
  }
}
