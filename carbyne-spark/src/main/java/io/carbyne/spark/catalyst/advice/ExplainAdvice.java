package io.carbyne.spark.catalyst.advice;

import io.carbyne.core.connect.ScanAdvisor;
import io.carbyne.core.plan.Advice;
import io.carbyne.core.plan.LeafNode;
import io.carbyne.spark.catalyst.scan.Relations;
import io.carbyne.spark.catalyst.scan.ScanRelation;
import io.carbyne.spark.command.Statement;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * EXPLAIN ADVICE, which plans a query without running it, and gives a row for each statement that
 * would help.
 */
public record ExplainAdvice(LogicalPlan query) implements Statement {
  /** Some statements that belong together. */
  private record Option(List<String> statements, String table, Advice advice) {}

  @Override
  public StructType columns() {
    return new StructType()
        .add("statement", DataTypes.StringType)
        .add("option", DataTypes.IntegerType)
        .add("table", DataTypes.StringType)
        .add("rows_read", DataTypes.LongType)
        .add("rows_after", DataTypes.LongType)
        .add("gain", DataTypes.DoubleType)
        .add("reason", DataTypes.StringType);
  }

  @Override
  public List<Row> run(SparkSession spark) {
    QueryExecution planned = spark.sessionState().executePlan(query, CommandExecutionMode.SKIP());
    ZoneId zone = DateTimeUtils.getZoneId(spark.sessionState().conf().sessionLocalTimeZone());
    Map<List<String>, Option> options = new LinkedHashMap<>();
    List<Row> refusals = new ArrayList<>();
    for (LeafNode leaf : leavesOf(planned.optimizedPlan())) {
      AdvisedTable table = AdvisedTable.find(spark, planned.analyzed(), leaf).orElse(null);
      if (table == null) {
        refusals.add(
            nothing(
                leaf.scan().name(),
                null,
                "the query reads older versions, which no statement changes"));
        continue;
      }
      ScanAdvisor advisor = new ScanAdvisor(leaf);
      for (Advice advice : advisor.advise(zone)) {
        table
            .statements(advice.change(), advisor)
            .ifPresent(
                statements ->
                    options.putIfAbsent(statements, new Option(statements, table.name(), advice)));
      }
      refusals.add(nothing(table.name(), advisor.rowsRead(), advisor.whyNothingHelps()));
    }
    if (!options.isEmpty()) {
      return rows(options.values());
    }
    return refusals.isEmpty()
        ? List.of(
            nothing(
                null, null, "the query reads no Carbyne table, or only one that Spark has cached"))
        : refusals.stream().distinct().toList();
  }

  /** The largest scans come first. */
  private static List<LeafNode> leavesOf(LogicalPlan plan) {
    return Relations.leavesOf(plan).stream()
        .flatMap(node -> ScanRelation.of(node).stream())
        .map(ScanRelation::leaf)
        .distinct()
        .sorted(Comparator.comparingLong(leaf -> -leaf.scan().statistics().candidateRows()))
        .toList();
  }

  private static List<Row> rows(Collection<Option> options) {
    List<Row> rows = new ArrayList<>();
    int number = 0;
    for (Option option : options) {
      number++;
      Advice advice = option.advice();
      for (String statement : option.statements()) {
        rows.add(
            RowFactory.create(
                statement,
                number,
                option.table(),
                advice.rowsNow(),
                advice.rowsAfter(),
                Math.rint(10 * advice.gain()) / 10,
                advice.reason()));
      }
    }
    return rows;
  }

  private static Row nothing(@Nullable String table, @Nullable Long rowsRead, String why) {
    return RowFactory.create(
        null, null, table, rowsRead, null, null, "Nothing would help: " + why + ".");
  }
}
