package io.carbyne.spark.catalyst.change;

import io.carbyne.core.plan.ScanNode;
import io.carbyne.format.CarbyneException;
import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.options.Versions;
import io.carbyne.spark.read.PlannedTable;
import io.carbyne.spark.read.ScanSource;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableValuedFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.Option;

/**
 * Resolves {@code table_changes('t', first, last)}. It is a rule and not a registered function,
 * since Delta has one of that name for its own tables.
 */
public final class TableChanges extends Rule<LogicalPlan> {
  private static final String NAME = "table_changes";

  private final SparkSession spark;

  public TableChanges(SparkSession spark) {
    this.spark = spark;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.resolveOperators(
        Scala.rewrite(
            node ->
                node instanceof UnresolvedTableValuedFunction call
                        && call.name().size() == 1
                        && call.name().head().equalsIgnoreCase(NAME)
                    ? resolve(call)
                    : node));
  }

  private LogicalPlan resolve(UnresolvedTableValuedFunction call) {
    List<Expression> given = Scala.list(call.functionArgs());
    List<String> arguments =
        given.stream()
            .filter(e -> e.resolved() && e.foldable())
            .map(e -> String.valueOf(e.eval(InternalRow.empty())))
            .toList();
    Optional<List<String>> name = arguments.stream().findFirst().map(this::parseName);
    if (name.flatMap(parts -> TableName.find(spark, parts)).isEmpty()
        && spark
            .sessionState()
            .tableFunctionRegistry()
            .functionExists(FunctionIdentifier.apply(NAME))) {
      return call;
    }
    if (name.isEmpty()
        || arguments.size() != given.size()
        || given.size() < 2
        || given.size() > 3) {
      throw CarbyneException.invalid(
          "table_changes takes constants: a table's name, its first version, and its last unless that is the newest. Write table_changes('t', 3, 7).");
    }
    ScanSource table = TableName.require(spark, name.get()).source();
    long first = Versions.parse(arguments.get(1));
    long last = given.size() == 3 ? Versions.parse(arguments.get(2)) : table.snapshot().version();
    ScanNode changes =
        table
            .table()
            .scanChanges(
                "changes of %s from version %s to %s".formatted(table.name(), first, last),
                first,
                last);
    return DataSourceV2Relation.create(new PlannedTable(changes), Option.empty(), Option.empty());
  }

  private List<String> parseName(String text) {
    try {
      return Scala.list(spark.sessionState().sqlParser().parseMultipartIdentifier(text));
    } catch (ParseException e) {
      throw CarbyneException.invalid(
          "'%s' is not a table's name. Give table_changes one, as in 'sales.orders'.", text);
    }
  }
}
