package io.carbyne.spark.catalyst.advice;

import io.carbyne.core.connect.ScanAdvisor;
import io.carbyne.core.meta.SortScope;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.TableProperties;
import io.carbyne.core.plan.Advice;
import io.carbyne.core.plan.LeafNode;
import io.carbyne.format.type.Field;
import io.carbyne.spark.catalyst.scan.Relations;
import io.carbyne.spark.catalyst.shim.CachedTables;
import io.carbyne.spark.catalyst.shim.SparkNames;
import io.carbyne.spark.table.SparkTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/**
 * A table of a query, for which advice is spelled as statements.
 *
 * @param query as analyzed
 * @param relations the places where the query reads the table's newest version
 */
record AdvisedTable(SparkSession spark, LogicalPlan query, List<DataSourceV2Relation> relations) {
  /** This leaves room for a number within the limit on a name's length. */
  private static final int MAX_NAME_LENGTH = 100;

  /** The table that a leaf reads, unless it reads an older version or the table's changes. */
  static Optional<AdvisedTable> find(SparkSession spark, LogicalPlan query, LeafNode leaf) {
    List<DataSourceV2Relation> relations =
        Relations.in(query).stream()
            .filter(
                relation ->
                    Relations.tableOf(relation)
                        .flatMap(table -> Relations.presentOf(relation, table.source().table()))
                        .filter(
                            table -> table.source().scan().target().equals(leaf.scan().target()))
                        .isPresent())
            .toList();
    return relations.isEmpty()
        ? Optional.empty()
        : Optional.of(new AdvisedTable(spark, query, relations));
  }

  SparkTable table() {
    return Relations.tableOf(relations.get(0)).orElseThrow();
  }

  /** The name as a statement needs it, in any current database. */
  String name() {
    return nameParts().stream().map(AdvisedTable::quote).collect(Collectors.joining("."));
  }

  private List<String> nameParts() {
    DataSourceV2Relation relation = relations.get(0);
    return relation.catalog().isDefined() && relation.identifier().isDefined()
        ? CachedTables.nameOf(relation.catalog().get().name(), relation.identifier().get())
        : List.of(SparkTable.FORMAT, table().source().table().storage().location());
  }

  /** The statements that make a change, in order, unless it is a view that SQL cannot define. */
  Optional<List<String>> statements(Advice.Change change, ScanAdvisor advisor) {
    if (change instanceof Advice.NewIndex index) {
      return Optional.of(
          List.of(
              "CREATE INDEX %s ON TABLE %s (%s) AS '%s'"
                  .formatted(
                      freeName(index.columns(), index.kind()),
                      name(),
                      list(index.columns()),
                      index.kind())));
    } else if (change instanceof Advice.NewView view) {
      String viewName =
          freeName(view.keys().stream().map(Advice.ViewKey::column).toList(), "totals");
      return new ViewQuery(this)
          .of(view.keys(), advisor)
          .map(select -> List.of("CREATE MATERIALIZED VIEW %s AS %s".formatted(viewName, select)));
    } else if (change instanceof Advice.Refresh refresh) {
      return Optional.of(
          List.of(
              "REFRESH %s %s ON TABLE %s"
                  .formatted(
                      refresh.dataMap().isIndex() ? "INDEX" : "MATERIALIZED VIEW",
                      quote(refresh.dataMap().name()),
                      name())));
    }
    List<String> statements =
        new ArrayList<>(change instanceof Advice.NewOrder order ? reorder(order) : List.of());
    statements.add("OPTIMIZE " + name());
    return Optional.of(statements);
  }

  private List<String> reorder(Advice.NewOrder order) {
    TableDefinition now = table().definition();
    List<String> clauses = new ArrayList<>();
    // A table cannot be both sorted and clustered.
    if (order.clustered() && !now.sortColumns().isEmpty()) {
      clauses.add("UNSET TBLPROPERTIES ('%s')".formatted(TableProperties.SORT_COLUMNS));
    } else if (!order.clustered() && !now.clusterColumns().isEmpty()) {
      clauses.add("CLUSTER BY NONE");
    }
    String scope = now.properties().values().getOrDefault(TableProperties.SORT_SCOPE, "");
    if (scope.equals(SortScope.NO_SORT.name()) || scope.equals(SortScope.BATCH_SORT.name())) {
      clauses.add("UNSET TBLPROPERTIES ('%s')".formatted(TableProperties.SORT_SCOPE));
    }
    String names = order.columns().stream().map(Field::name).collect(Collectors.joining(","));
    clauses.add(
        order.clustered()
            ? "CLUSTER BY (%s)".formatted(list(order.columns()))
            : "SET TBLPROPERTIES ('%s'='%s')"
                .formatted(
                    TableProperties.SORT_COLUMNS, names.replace("\\", "\\\\").replace("'", "\\'")));
    return clauses.stream().map(clause -> "ALTER TABLE " + name() + " " + clause).toList();
  }

  private String freeName(List<Field> columns, String suffix) {
    List<String> parts = nameParts();
    String table = parts.get(parts.size() - 1);
    String words =
        Stream.of(
                Stream.of(table.substring(table.lastIndexOf('/') + 1)),
                columns.stream().map(Field::name),
                Stream.of(suffix))
            .flatMap(Function.identity())
            .collect(Collectors.joining("_"))
            .replaceAll("\\W", "_");
    String wanted = words.substring(0, Math.min(MAX_NAME_LENGTH, words.length()));
    String name = wanted;
    for (int number = 2; table().source().snapshot().derived().find(name).isPresent(); number++) {
      name = wanted + number;
    }
    return quote(name);
  }

  private static String list(List<Field> columns) {
    return columns.stream()
        .map(Field::name)
        .map(AdvisedTable::quote)
        .collect(Collectors.joining(", "));
  }

  static String quote(String name) {
    // The dialect's grammar reserves this one word.
    return name.equalsIgnoreCase("null")
        ? SparkNames.quote(name)
        : QuotingUtils.quoteIfNeeded(name);
  }
}
