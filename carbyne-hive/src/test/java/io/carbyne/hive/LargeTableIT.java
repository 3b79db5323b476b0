package io.carbyne.hive;

import static io.carbyne.hive.TestHive.IN_TASKS;
import static io.carbyne.hive.TestHive.ROW_BY_ROW;
import static io.carbyne.hive.TestHive.run;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.testing.TestTables;
import io.carbyne.core.txn.Table;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the shared table lacks: many batches and splits, long lists, and awkward names. */
class LargeTableIT {
  private static final long ROWS = 200_000;
  private static final long WITH_LINES = 1500;

  @TempDir static Path warehouse;

  @BeforeAll
  static void write() {
    Type line =
        Type.struct(
            List.of(
                Field.of(6, "Cost", Type.decimal(9, 2)), Field.of(7, "due", Type.TIMESTAMP_NTZ)));
    Schema schema =
        Schema.of(
            TestTables.ID,
            Field.of(2, "Unit Price", Type.decimal(18, 2)),
            Field.of(3, "名前", Type.STRING),
            Field.of(4, "lines", Type.array(Field.of(5, "element", line))));
    Path folder = warehouse.resolve("a large, odd one");
    Table table = TestTables.open(folder);
    table.create(TableDefinition.of(schema));
    TestHive.register("large", folder);
    assertThat(run("SELECT count(*), max(id) FROM large"))
        .as("while empty")
        .containsExactly("0|NULL");
    TestTables.append(table, LongStream.range(0, ROWS).mapToObj(LargeTableIT::row).toList());
  }

  private static List<Object> row(long id) {
    List<?> lines =
        LongStream.range(0, lineCount(id))
            .mapToObj(line -> List.of(List.of(line * 100 + 25, -1L)))
            .toList();
    return List.of(id, id * 100, Value.of("名" + id), lines);
  }

  /** One row has more than a batch of Hive's holds. */
  private static long lineCount(long id) {
    return id == 1100 ? 3000 : id < WITH_LINES ? id % 5 : 0;
  }

  @Test
  void everyRowIsReadOnce() {
    String query =
        "SELECT count(*), sum(id), sum(`unit price`), sum(cast(substr(`名前`, 2) AS bigint)) FROM large";
    long sum = ROWS * (ROWS - 1) / 2;
    String expected = "%s|%s|%s.00|%s".formatted(ROWS, sum, sum, sum);
    assertThat(TestHive.isVectorized(query)).isTrue();
    assertThat(run(query)).containsExactly(expected);
    assertThat(run(query, ROW_BY_ROW)).containsExactly(expected);
  }

  @Test
  void aTimestampInsideAStructIsReadOnlyRowByRow() {
    Type visit =
        Type.struct(List.of(Field.of(3, "n", Type.INT), Field.of(4, "seen", Type.TIMESTAMP)));
    Table table = TestTables.open(warehouse.resolve("visits"));
    table.create(TableDefinition.of(Schema.of(TestTables.ID, Field.of(2, "visit", visit))));
    TestTables.append(table, List.of(List.of(1L, List.of(7L, 0L))));
    TestHive.register("visits", warehouse.resolve("visits"));
    String query = "SELECT sum(visit.n), count(visit.seen) FROM visits";

    assertThat(run(query, ROW_BY_ROW)).containsExactly("7|1");
    assertThatThrownBy(() -> run("SELECT sum(visit.n) FROM visits"))
        .hasStackTraceContaining("not supported for datatype");
  }

  @Test
  void listsOutgrowABatch() {
    String query = "SELECT id, `lines` FROM large WHERE id < " + WITH_LINES;
    List<String> expected =
        LongStream.range(0, WITH_LINES)
            .mapToObj(
                id ->
                    LongStream.range(0, lineCount(id))
                        .mapToObj(
                            line ->
                                "{\"cost\":%s.25,\"due\":\"1969-12-31 23:59:59.999999\"}"
                                    .formatted(line))
                        .collect(joining(",", id + "|[", "]")))
            .toList();
    assertThat(TestHive.isVectorized(query, IN_TASKS)).isTrue();
    assertThat(run(query, IN_TASKS)).isEqualTo(expected);
    assertThat(run(query)).isEqualTo(expected);
  }
}
