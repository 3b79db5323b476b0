package io.carbyne.core.connect;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.expr.Aggregation;
import io.carbyne.core.expr.Arithmetic;
import io.carbyne.core.expr.Comparison;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.Measure;
import io.carbyne.core.expr.SortKey;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.plan.AggregateNode;
import io.carbyne.core.plan.Assignment;
import io.carbyne.core.plan.FilterNode;
import io.carbyne.core.plan.PartialScanNode;
import io.carbyne.core.plan.Plan;
import io.carbyne.core.plan.ProjectNode;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.core.plan.TopNNode;
import io.carbyne.core.plan.ValuesNode;
import io.carbyne.core.testing.TestTables;
import io.carbyne.core.txn.Table;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Plans give what the same steps give on plain rows, with no engine, before and after their
 * rewrites.
 */
class PlannerTest {
  private static final Field KEY = Field.of(1, "k", Type.BIGINT);
  private static final Field AMOUNT = Field.of(2, "amount", Type.BIGINT);
  private static final Planner.Limits ROOMY = new Planner.Limits(1 << 26, 1 << 28);

  private final Planner planner = new Planner(Tasks.IN_THREAD);
  private final List<List<Object>> rows = new ArrayList<>();
  private ScanNode scan;

  @BeforeEach
  void load(@TempDir Path folder) {
    Table table = TestTables.create(folder, TableDefinition.of(Schema.of(KEY, AMOUNT)));
    for (long load = 0; load < 3; load++) {
      List<List<Object>> some =
          LongStream.range(load * 5000, (load + 1) * 5000)
              .mapToObj(i -> List.<Object>of(i % 37, i * 7919 % 100_003))
              .toList();
      TestTables.append(table, some);
      rows.addAll(some);
    }
    scan = TestTables.handle(table).scan("t", table.snapshot());
  }

  private static Expr number(long value) {
    return new Expr.Constant(Value.of(value), Type.BIGINT);
  }

  private static long cell(List<Object> row, int column) {
    return (Long) row.get(column);
  }

  private void assertGives(Plan plan, List<List<Object>> expected) {
    for (Plan form : List.of(plan, planner.optimize(plan))) {
      assertThat(PlainRows.of(planner.run(form, ROOMY).orElseThrow().rows())).isEqualTo(expected);
    }
  }

  private AggregateNode total(Plan input, List<Expr> keys, Measure... measures) {
    return AggregateNode.of(
        input,
        new Aggregation(List.of(), keys, List.of(measures)),
        AggregateNode.Mode.COMPLETE,
        100,
        null);
  }

  @Test
  void theTopGroupsOfFilteredAndComputedRows() {
    Expr.Column doubled = new Expr.Column(50, Type.BIGINT);
    Plan filtered =
        new FilterNode(scan, List.of(Comparison.LESS.of(scan.column(AMOUNT), number(60_000))));
    Plan computed =
        new ProjectNode(
            filtered,
            List.of(
                new Assignment(scan.column(KEY), scan.column(KEY)),
                new Assignment(
                    doubled,
                    Expr.Call.of(
                        Arithmetic.MULTIPLY, Type.BIGINT, scan.column(AMOUNT), number(2)))));
    Plan groups =
        total(computed, List.of(scan.column(KEY)), new Measure(Measure.Reduction.SUM, doubled));
    Plan top =
        new TopNNode(groups, List.of(new SortKey(groups.output().get(1), true, false)), 2, 5);

    Map<Long, Long> sums =
        rows.stream()
            .filter(row -> cell(row, 1) < 60_000)
            .collect(groupingBy(row -> cell(row, 0), summingLong(row -> 2 * cell(row, 1))));
    assertGives(
        top,
        sums.entrySet().stream()
            .sorted(comparing(sum -> -sum.getValue()))
            .skip(2)
            .limit(5)
            .map(sum -> List.<Object>of(sum.getKey(), sum.getValue()))
            .toList());
    assertThat(planner.optimize(top).leaves()).singleElement().isInstanceOf(PartialScanNode.class);
  }

  @Test
  void theSmallestRows() {
    assertGives(
        new TopNNode(scan, List.of(new SortKey(scan.column(AMOUNT), false, true)), 0, 10),
        rows.stream().sorted(comparing(row -> cell(row, 1))).limit(10).toList());
  }

  @Test
  void aCountComesFromStatistics() {
    Plan count = total(scan, List.of(), Measure.ROWS);
    assertGives(count, List.of(List.of((long) rows.size())));
    assertThat(planner.optimize(count)).isInstanceOf(ValuesNode.class);
  }

  @Test
  void anAggregateOfNoRowsHasOneRow() {
    Plan none = new FilterNode(scan, List.of(Comparison.LESS.of(scan.column(AMOUNT), number(0))));
    assertGives(
        total(
            none, List.of(), Measure.ROWS, new Measure(Measure.Reduction.SUM, scan.column(AMOUNT))),
        List.of(Arrays.asList(0L, null)));
  }

  @Test
  void anOverflowIsLeftToTheEngine() {
    Expr huge =
        Expr.Call.of(Arithmetic.MULTIPLY, Type.BIGINT, scan.column(AMOUNT), number(Long.MAX_VALUE));
    assertThat(
            planner.run(
                new ProjectNode(
                    scan, List.of(new Assignment(new Expr.Column(50, Type.BIGINT), huge))),
                ROOMY))
        .isEmpty();
  }

  @Test
  void aResultThatIsTooLargeIsLeftToTheEngine() {
    assertThat(planner.run(scan, new Planner.Limits(1000, 1 << 28))).isEmpty();
  }
}
