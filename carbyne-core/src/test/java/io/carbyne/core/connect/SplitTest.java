package io.carbyne.core.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.expr.Aggregation;
import io.carbyne.core.expr.Arithmetic;
import io.carbyne.core.expr.Comparison;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.ExprCodec;
import io.carbyne.core.expr.Measure;
import io.carbyne.core.expr.Measure.Reduction;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.plan.AggregateNode;
import io.carbyne.core.plan.AggregateNode.Mode;
import io.carbyne.core.plan.Plan;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.core.plan.ValuesNode;
import io.carbyne.core.testing.TestTables;
import io.carbyne.core.txn.Table;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads as an engine does whose tasks get nothing but bytes. */
class SplitTest {
  private static final Field PARITY = Field.of(2, "parity", Type.STRING);
  private static final Expr ID = Expr.Column.of(TestTables.ID);
  private static final Measure SUM = new Measure(Reduction.SUM, ID);
  private static final Aggregation BY_PARITY =
      new Aggregation(List.of(), List.of(Expr.Column.of(PARITY)), List.of(Measure.ROWS, SUM));

  private final Planner planner = new Planner(Tasks.IN_THREAD);
  private Table stored;
  private TableHandle table;

  /** The table has the ids from 2 to 9. */
  @BeforeEach
  void createTable(@TempDir Path parent) {
    stored = TestTables.create(parent, TableDefinition.of(Schema.of(TestTables.ID, PARITY)));
    table = TestTables.handle(stored);
    append(0, 10);
    TestTables.delete(stored, TestTables.between(0, 2));
  }

  private void append(long from, long to) {
    TestTables.append(
        stored,
        LongStream.range(from, to).mapToObj(id -> row(id, id % 2 == 0 ? "even" : "odd")).toList());
  }

  private static List<Object> row(Object... cells) {
    return Arrays.stream(cells)
        .map(cell -> cell instanceof String text ? Value.of(text) : cell)
        .toList();
  }

  private ScanNode scan() {
    return table.scan(table.snapshot());
  }

  private static Expr idIs(Comparison comparison, long id) {
    return comparison.of(ID, new Expr.Constant(Value.of(id), Type.BIGINT));
  }

  private Plan aggregate(ScanNode scan, Aggregation aggregation, Mode mode) {
    return planner.optimize(AggregateNode.of(scan, aggregation, mode, 100, null));
  }

  private List<Split> send(Plan plan) {
    List<Split> received = new ArrayList<>();
    for (Split sent : planner.splits(plan, 2)) {
      received.add(
          Split.decode(sent.encode(), LocalStorage.at(Path.of(table.storage().location()))));
      assertThat(received.get(received.size() - 1).encode()).isEqualTo(sent.encode());
    }
    return received;
  }

  private List<List<Object>> read(Plan plan) {
    return send(plan).stream().flatMap(split -> PlainRows.drain(split.open()).stream()).toList();
  }

  @Test
  void aScanKeepsItsFilterAndItsDeletes() {
    assertThat(read(scan().where(List.of(idIs(Comparison.LESS, 4)))))
        .containsExactly(row(2L, "even"), row(3L, "odd"));
  }

  @Test
  void aWorkerNarrowsAScanAndComputesItsColumns() {
    Expr square = Expr.Call.of(Arithmetic.MULTIPLY, Type.BIGINT, ID, ID);
    Split narrowed = send(scan()).get(0).where(List.of(idIs(Comparison.GREATER, 7)));
    assertThat(
            PlainRows.drain(narrowed.open(List.of(ExprCodec.fromBytes(ExprCodec.toBytes(square))))))
        .containsExactly(row(64L), row(81L));
  }

  @Test
  void partialResultsComeFromRows() {
    assertThat(read(aggregate(scan(), BY_PARITY, Mode.PARTIAL)))
        .containsExactlyInAnyOrder(row("even", 4L, 20L), row("odd", 4L, 24L));
  }

  @Test
  void aPreAggregateAndTheFilesThatItLacksGivePartialOrCompleteResults() {
    DataMap totals =
        table
            .dataMaps()
            .definePreAggregate(
                scan(),
                BY_PARITY,
                "totals",
                "preaggregate",
                Map.of(),
                true,
                "SELECT parity, sum(id) FROM t GROUP BY 1")
            .orElseThrow();
    table.dataMaps().create(table.snapshot(), totals, false);
    table.dataMaps().rebuild("totals");
    append(10, 11);
    Plan partial = aggregate(scan(), BY_PARITY, Mode.PARTIAL);
    assertThat(partial.leaves().get(0).describe()).contains("uses: totals (covers 1 of 2 files");
    assertThat(read(partial))
        .containsExactlyInAnyOrder(row("even", 4L, 20L), row("odd", 4L, 24L), row("even", 1L, 10L));
    Plan complete = aggregate(scan(), BY_PARITY, Mode.COMPLETE);
    assertThat(send(complete)).hasSize(1);
    assertThat(read(complete)).containsExactlyInAnyOrder(row("even", 5L, 30L), row("odd", 4L, 24L));
  }

  @Test
  void aCompleteAggregateOfNoRowsCountsZeroInASplitAndInThePlanner() {
    ScanNode none = scan().where(List.of(idIs(Comparison.LESS, 2)));
    Plan total =
        aggregate(none, new Aggregation(List.of(), List.of(), BY_PARITY.measures()), Mode.COMPLETE);
    assertThat(read(total)).containsExactly(row(0L, null));
    Batch here = planner.run(total, new Planner.Limits(1 << 20, 1 << 20)).orElseThrow().rows();
    assertThat(PlainRows.drain(BatchReader.lazily(() -> here))).containsExactly(row(0L, null));
    assertThat(read(aggregate(none, BY_PARITY, Mode.COMPLETE))).isEmpty();
  }

  @Test
  void anAnswerFromStatisticsTravelsAsItsRow() {
    List<Measure> measures =
        List.of(
            Measure.ROWS,
            new Measure(Reduction.MIN, ID),
            new Measure(Reduction.MAX, Expr.Column.of(PARITY)));
    Aggregation bounds = new Aggregation(List.of(), List.of(), measures);
    Plan plan = aggregate(scan(), bounds, Mode.COMPLETE);
    assertThat(plan).isInstanceOf(ValuesNode.class);
    assertThat(read(plan)).containsExactly(row(8L, 2L, "odd"));
    assertThat(
            read(aggregate(scan().where(List.of(idIs(Comparison.LESS, 0))), bounds, Mode.COMPLETE)))
        .containsExactly(row(0L, null, null));
    ScanNode none = scan().where(List.of(idIs(Comparison.LESS, 0)));
    assertThat(read(aggregate(none, bounds, Mode.PARTIAL))).isEmpty();
  }

  @Test
  void aSplitThatWasCutShortIsRefusedByName() {
    byte[] bytes = planner.splits(scan(), 1).get(0).encode();
    assertThatThrownBy(() -> Split.decode(Arrays.copyOf(bytes, bytes.length / 2), table.storage()))
        .isInstanceOf(CarbyneException.class)
        .hasMessageContaining("a split");
  }
}
