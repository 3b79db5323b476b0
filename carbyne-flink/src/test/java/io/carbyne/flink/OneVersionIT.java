package io.carbyne.flink;

import static io.carbyne.flink.LocalFlink.PAIRS;
import static io.carbyne.flink.LocalFlink.RESTARTS;
import static io.carbyne.flink.LocalFlink.append;
import static io.carbyne.flink.LocalFlink.declare;
import static io.carbyne.flink.LocalFlink.ids;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.api.Carbyne;
import io.carbyne.api.CarbyneTable;
import io.carbyne.core.testing.SharedTable;
import io.carbyne.sdk.testing.Cells;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.OutputTypeConfigurable;
import org.apache.flink.table.api.CompiledPlan;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job reads one version of a table, whatever is committed while it is planned or runs. */
@Timeout(300)
class OneVersionIT {
  @TempDir Path scratch;
  private Path folder;
  private CarbyneTable rows;

  @BeforeEach
  void createTable() {
    folder = scratch.resolve("source");
    rows = LocalFlink.createPairs(folder);
    append(rows, 0, 2);
  }

  private static List<Integer> idsOf(CloseableIterator<Row> result) throws Exception {
    List<Integer> ids = new ArrayList<>();
    try (result) {
      result.forEachRemaining(row -> ids.add(row.getFieldAs(0)));
    }
    return ids;
  }

  @ParameterizedTest
  @ValueSource(strings = {"batch", "streaming"})
  void mentionsThatWerePlannedApartReadTheNewestVersion(String mode) throws Exception {
    TableEnvironment flink = LocalFlink.session(Map.of("execution.runtime-mode", mode));
    declare(flink, "t", PAIRS, folder);
    declare(flink, "alias", PAIRS, "file:" + folder + "/");
    flink.createTemporaryView("early", flink.sqlQuery("SELECT id FROM t WHERE name <> 'x'"));
    append(rows, 2, 3);

    String joined = "SELECT a.id FROM early e JOIN alias a ON e.id = a.id";
    assertThat(idsOf(flink.executeSql(joined).collect())).containsExactlyInAnyOrder(0, 1, 2);

    append(rows, 3, 4);
    String united =
        "SELECT id FROM early UNION ALL SELECT id + 10 FROM alias"
            + " UNION ALL SELECT id + 20 FROM t /*+ OPTIONS('version'='1') */";
    assertThat(idsOf(flink.executeSql(united).collect()))
        .containsExactlyInAnyOrder(0, 1, 2, 3, 10, 11, 12, 13, 20, 21);
  }

  /** Commits a row while Flink builds the job: after its own input, and before later sources. */
  private record CommitsMeanwhile(String table)
      implements MapFunction<Row, Row>, OutputTypeConfigurable<Row> {
    @Override
    public void setOutputType(TypeInformation<Row> type, ExecutionConfig config) {
      append(Carbyne.create().openTable(table), 3, 4);
    }

    @Override
    public Row map(Row row) {
      return row;
    }
  }

  @Test
  void theStreamsOfOneProgramShareAVersionAndACopyOfTheTableKeepsItsOwn() throws Exception {
    StreamExecutionEnvironment streams =
        new StreamExecutionEnvironment(LocalFlink.settings(Map.of()));
    StreamTableEnvironment flink = StreamTableEnvironment.create(streams);
    declare(flink, "t", PAIRS, folder);
    declare(flink, "alias", PAIRS, "file:" + folder + "/");
    declare(flink, "backup", PAIRS, SharedTable.copy(folder, scratch.resolve("backup")));
    DataStream<Row> first = flink.toDataStream(flink.sqlQuery("SELECT id FROM t"));
    first = first.map(new CommitsMeanwhile(folder.toString()), first.getType());
    append(rows, 2, 3);
    DataStream<Row> second = flink.toDataStream(flink.sqlQuery("SELECT id + 10 AS id FROM alias"));
    DataStream<Row> third = flink.toDataStream(flink.sqlQuery("SELECT id + 20 AS id FROM backup"));

    assertThat(idsOf(first.union(second, third).executeAndCollect()))
        .containsExactlyInAnyOrder(0, 1, 2, 10, 11, 12, 20, 21);
    assertThat(Cells.ids(rows.scan())).isEqualTo(ids(0, 4));
  }

  @Test
  void aCompiledPlanReadsTheNewestVersionEachTimeThatItRuns() throws Exception {
    CarbyneTable copy = LocalFlink.createPairs(scratch.resolve("copy"));
    TableEnvironment flink = LocalFlink.session(Map.of());
    declare(flink, "t", PAIRS, folder);
    declare(flink, "copy", PAIRS, scratch.resolve("copy"));
    CompiledPlan plan = flink.compilePlanSql("INSERT INTO `copy` SELECT * FROM t");
    plan.execute().await();
    append(rows, 2, 3);

    plan.execute().await();

    assertThat(Cells.ids(copy.scan())).containsExactly(0, 0, 1, 1, 2);
  }

  @Test
  void aJobThatRestartsReadsTheVersionThatItBeganWith() throws Exception {
    Path signal = scratch.resolve("signal");
    CarbyneTable signals = LocalFlink.createPairs(signal);
    CarbyneTable copy = LocalFlink.createPairs(scratch.resolve("copy"));
    append(rows, 2, 5000);
    TableEnvironment flink = LocalFlink.session(Map.of(RESTARTS, "fixed-delay"));
    FailsOnceCommitted failure = new FailsOnceCommitted(signal);
    flink.createTemporaryFunction("failing", failure);
    declare(flink, "t", PAIRS, folder);
    declare(flink, "copy", PAIRS, scratch.resolve("copy"));
    TableResult result = flink.executeSql("INSERT INTO `copy` SELECT failing(id), name FROM t");

    append(rows, 5000, 5001);
    append(signals, 0, 1);
    result.await();

    assertThat(failure.hasFailed()).isTrue();
    assertThat(Cells.ids(copy.scan())).isEqualTo(ids(0, 5000));
  }

  @Test
  void aQueryOfATableThatWasReplacedSinceItWasPlannedIsRefused() {
    TableEnvironment flink = LocalFlink.session(Map.of());
    declare(flink, "t", PAIRS, folder);
    flink.createTemporaryView("early", flink.sqlQuery("SELECT id FROM t"));
    LocalFlink.open(folder).drop();
    LocalFlink.createPairs(folder);

    assertThatThrownBy(() -> flink.explainSql("SELECT * FROM early"))
        .hasStackTraceContaining("after the query was planned");
  }
}
