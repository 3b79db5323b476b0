package io.carbyne.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.datamap.Coverage;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.testing.SharedTable;
import io.carbyne.core.txn.Table;
import io.carbyne.spark.testing.SparkCells;
import io.carbyne.spark.testing.TestSpark;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.SparkSession;

/** A copy of the shared table in Spark's warehouse, for another program to write to. */
final class ChangedCopy {
  private final SparkSession spark = TestSpark.fresh();
  private final Path folder;

  ChangedCopy() {
    this(SharedTable.folder());
  }

  ChangedCopy(Path original) {
    folder = SharedTable.copy(original, TestSpark.warehouse().resolve(SharedTable.NAME));
  }

  Path folder() {
    return folder;
  }

  /** By a scan, through two indexes and through the pre-aggregate, which must all be kept up. */
  void assertSparkReads(List<List<Object>> rows) {
    assertThat(SparkCells.of(spark.sql("SELECT * FROM everything ORDER BY id"))).isEqualTo(rows);
    assertQuery(
        "SELECT count(*) FROM everything WHERE c_string = '上海'",
        null,
        rows.stream().filter(row -> "上海".equals(cell(row, "c_string"))).count());
    assertQuery(
        "SELECT count(*) FROM everything WHERE TEXT_MATCH('renamed:odd')",
        null,
        rows.stream().filter(row -> (int) row.get(0) % 2 == 1).count());
    BigDecimal sum =
        rows.stream()
            .map(row -> (BigDecimal) cell(row, "c_decimal"))
            .filter(Objects::nonNull)
            .reduce(BigDecimal.ZERO, BigDecimal::add);
    assertQuery(
        "SELECT count(*), sum(c_decimal) FROM everything", "totals", (long) rows.size(), sum);

    Table table = TestSpark.table(SharedTable.NAME);
    Snapshot last = table.snapshot();
    for (DataMap dataMap : last.derived().dataMaps()) {
      Coverage coverage = new Coverage(last, dataMap);
      for (Segment segment : last.liveSegments()) {
        assertThat(table.liveFiles(segment))
            .as("%s in segment %s", dataMap, segment.id())
            .allMatch(
                file -> segment.isStreamed() || coverage.find(segment.id(), file.number()) != null);
      }
    }
  }

  private void assertQuery(String sql, String used, Object... answer) {
    assertThat(SparkCells.of(spark.sql(sql))).containsExactly(List.of(answer));
    if (used != null) {
      assertThat(TestSpark.rows(spark, "EXPLAIN " + sql).get(0)).contains(used);
    }
  }

  private static Object cell(List<Object> row, String column) {
    return row.get(SharedTable.COLUMNS.indexOf(column));
  }
}
