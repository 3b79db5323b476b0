package io.carbyne.trino;

import static io.carbyne.trino.TestTrino.lines;
import static io.carbyne.trino.TestTrino.plan;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.connect.Catalog;
import io.carbyne.core.connect.RowChangeOperation;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.expr.Aggregation;
import io.carbyne.core.expr.Comparison;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.Measure;
import io.carbyne.core.plan.AggregateNode;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.core.testing.PricingTable;
import io.carbyne.core.testing.SharedTable;
import io.carbyne.core.txn.Table;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.tpch.Tpch;
import io.trino.sql.planner.optimizations.PlanNodeSearcher;
import io.trino.sql.planner.plan.AggregationNode;
import io.trino.testing.DistributedQueryRunner;
import io.trino.testing.QueryRunner.MaterializedResultWithPlan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The oracle of an aggregate that is pushed down is Trino's own answer over all the rows. */
class AggregateTest {
  private static final String MEASURES =
      """
      count(*), count(c_string), count(c_double), count(c_char), sum(c_tinyint), avg(c_smallint),
      sum(widened), sum(added), avg(c_struct.n), sum(c_decimal), avg(c_decimal), min(c_bigint),
      max(c_wide), min(c_wide), min(c_string), max(c_varchar), max(c_binary), min(c_boolean),
      max(c_date), min(c_timestamp), max(c_ntz), sum(id * 3 - added), avg(-c_decimal),
      sum(abs(c_decimal) * 2.5), avg(c_decimal * c_decimal * 1.5), count(*), count(id + 1)
      """;

  private static final String BOUNDS =
      "count(*), count(c_date), min(c_wide), max(c_wide), max(c_string), min(c_varchar), max(c_timestamp), min(added)";

  private final DistributedQueryRunner trino = TestTrino.get();

  @Test
  void theFirstQueryOfTpchIsAnsweredFromAPreAggregateThatSparkDefined(@TempDir Path folder)
      throws IOException {
    Path place =
        SharedTable.copy(PricingTable.folder(), TestTrino.warehouse().resolve(PricingTable.NAME));
    Table stored = new Tables().at(LocalStorage.at(place));
    TableHandle table = new Catalog().table(stored.storage());
    Schema schema = table.snapshot().definition().schema();
    Path csv = Tpch.table(PricingTable.NAME).writeCsv(folder, Tpch.PUBLISHED_SCALE);
    TpchTables.load(stored, schema, csv);
    table.dataMaps().rebuild(PricingTable.PRE_AGGREGATE);

    String query = Tpch.query(1).sql();
    assertThat(scanOf(query)).contains("uses: pricing (covers 1 of 1 files");
    assertPushedDown(query);
    assertThat(TestTrino.statistics(trino, query).getPhysicalInputPositions()).isBetween(1L, 5000L);
    String numbers = "SELECT count(*), sum(l_linenumber) FROM lineitem WHERE l_returnflag = ";
    assertThat(scanOf(numbers + "'R'")).contains("uses: pricing");
    assertPushedDown(numbers + "'R'");
    assertPushedDown(numbers + "'B'");

    // The pre-aggregate is deferred, so it lacks the second load, and then the file with deletes.
    TpchTables.load(
        stored,
        schema,
        Files.write(folder.resolve("more.csv"), Files.readAllLines(csv).subList(0, 500)));
    assertThat(scanOf(query)).contains("uses: pricing (covers 1 of 2 files");
    assertPushedDown(query);
    table.dataMaps().rebuild(PricingTable.PRE_AGGREGATE);
    Expr lateOrders =
        Comparison.GREATER.of(
            Expr.Column.of(schema.fields().getFirst()),
            new Expr.Constant(Value.of(50_000), Type.BIGINT));
    table.runWithRetries(
        table.snapshot(),
        write -> write.changeRows(RowChangeOperation.Kind.DELETE).deleteWhere(lateOrders));
    assertPushedDown(query);
  }

  @Test
  void countsAndBoundsComeFromStatisticsWithNoDataFile(@TempDir Path folder) throws IOException {
    Table table = new Tables().at(LocalStorage.at(TestTrino.warehouse().resolve("counted")));
    TpchTables.load(
        table,
        Schema.of(Field.of(1, "n", Type.INT)),
        Files.writeString(folder.resolve("rows.csv"), "n\n4\n9\n2\n"));
    table
        .storage()
        .delete(table.liveFiles(table.snapshot().liveSegments().getFirst()).getFirst().path());
    assertThat(scanOf("SELECT count(*) FROM counted")).contains("from statistics");
    assertThat(lines("SELECT count(*), min(n), max(n) FROM counted")).containsExactly("3|2|9");
    assertPushedDown("SELECT " + BOUNDS + " FROM everything");
    assertPushedDown("SELECT " + BOUNDS + " FROM everything WHERE id < 0");
  }

  @Test
  void everyMeasureGivesTrinosAnswer() {
    // Row 3 is deleted. The decimals of rows 0 and 2 have an average that ends in a half.
    for (String rows : List.of("true", "id = 3", "id IN (0, 2)", "c_decimal IS NULL")) {
      assertPushedDown("SELECT " + MEASURES + " FROM everything WHERE " + rows);
    }
    assertPushedDown("SELECT c_tinyint, part, " + MEASURES + " FROM everything GROUP BY 1, 2");
  }

  @Test
  void everyKindOfKeyGivesTrinosGroups() {
    for (String keys :
        List.of(
            "c_boolean, c_string, c_varchar, c_binary",
            "c_date, c_timestamp, c_ntz, c_wide",
            "c_bigint, c_decimal, c_struct.n, added + 1")) {
      assertPushedDown("SELECT %s, count(*) FROM everything GROUP BY %s".formatted(keys, keys));
    }
    assertPushedDown("SELECT part, sum(id) FROM everything WHERE id = 3 GROUP BY part");
    assertPushedDown(
        "SELECT part, sum(id) + 1 FROM everything GROUP BY part HAVING count(*) > 690 AND part > 'b'");
    assertPushedDown("SELECT part, count(*) FROM everything GROUP BY part ORDER BY 2, 1 LIMIT 2");
  }

  @Test
  void theKeysOfAJoinNarrowAnAggregate() {
    String query =
        "SELECT k, total FROM (SELECT l_suppkey AS k, sum(l_tax) AS total FROM tpch.lineitem GROUP BY 1) JOIN tpch.nation ON k = n_nationkey WHERE n_name = 'GERMANY'";
    assertPushedDown(query);
    assertThat(TestTrino.statistics(trino, query).getProcessedInputPositions()).isEqualTo(1 + 1);
  }

  @Test
  void whatTheCoreMightAnswerDifferentlyIsLeftToTrino() {
    List<String> queries =
        List.of(
            "count(*) FROM everything GROUP BY c_double",
            "count(*) FROM everything GROUP BY c_char",
            "count(*) FROM everything GROUP BY c_array",
            "count(*) FROM everything GROUP BY ROLLUP (part)",
            "count(*) FROM (SELECT id FROM everything LIMIT 5)",
            "count(DISTINCT part) FROM everything",
            "count(*) FILTER (WHERE c_boolean) FROM everything",
            "count(c_map) FROM everything",
            "max(c_double) FROM everything",
            "min(c_char) FROM everything",
            "max(id, 2) FROM everything",
            "sum(c_float) FROM everything",
            "sum(c_bigint) FROM everything",
            "sum(c_wide) FROM everything",
            "avg(widened) FROM everything",
            "sum(CAST(c_decimal AS bigint)) FROM everything",
            "sum(c_smallint * c_smallint) FROM everything");
    assertThat(queries)
        .allSatisfy(
            query ->
                assertThat(scanOf("SELECT " + query)).doesNotContain("aggregated", "statistics"));
  }

  @Test
  void anOverflowIsTrinosOwnError() {
    assertThatThrownBy(
            () -> trino.execute("SELECT sum(c_bigint) FROM everything WHERE c_bigint > 0"))
        .hasMessageContaining("bigint addition overflow");
    assertThatThrownBy(() -> trino.execute("SELECT sum(c_wide) FROM everything WHERE c_wide > 0"))
        .hasMessageContaining("Decimal overflow");
    assertThatThrownBy(() -> trino.execute("SELECT max(c_tinyint + c_tinyint) FROM everything"))
        .hasMessageContaining("tinyint addition overflow");
  }

  @Test
  void aLargeClusterAggregatesRowsItselfButStillTakesAnswersFromStatistics() {
    TableHandle table =
        new Catalog().table(LocalStorage.at(TestTrino.warehouse().resolve("tpch.db/lineitem")));
    ScanNode scan = table.scan(table.snapshot());
    Measure sum = new Measure(Measure.Reduction.SUM, scan.output().getFirst());
    assertThat(new AggregatePlanner(() -> 1).plan(total(scan, sum))).isPresent();
    assertThat(new AggregatePlanner(() -> 1000).plan(total(scan, sum))).isEmpty();
    assertThat(new AggregatePlanner(() -> 1000).plan(total(scan, Measure.ROWS))).isPresent();
  }

  private static AggregateNode total(ScanNode scan, Measure measure) {
    Aggregation aggregation = new Aggregation(List.of(), List.of(), List.of(measure));
    return AggregateNode.of(scan, aggregation, AggregateNode.Mode.COMPLETE, 100, null);
  }

  /** What EXPLAIN says of a query's table. */
  private static String scanOf(String query) {
    return plan(query).lines().filter(line -> line.contains("table = ")).findFirst().orElseThrow();
  }

  private void assertPushedDown(String query) {
    MaterializedResultWithPlan pushed = trino.executeWithPlan(trino.getDefaultSession(), query);
    MaterializedResultWithPlan plain = trino.executeWithPlan(TestTrino.withoutPushDown(), query);
    assertThat(trinoAggregates(pushed)).as(query).isFalse();
    assertThat(trinoAggregates(plain)).as(query).isTrue();
    assertThat(TrinoCells.of(pushed.result()))
        .as(query)
        .containsExactlyInAnyOrderElementsOf(TrinoCells.of(plain.result()));
  }

  private static boolean trinoAggregates(MaterializedResultWithPlan query) {
    return PlanNodeSearcher.searchFrom(query.queryPlan().orElseThrow().getRoot())
        .where(AggregationNode.class::isInstance)
        .matches();
  }
}
