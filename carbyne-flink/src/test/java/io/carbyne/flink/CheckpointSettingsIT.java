package io.carbyne.flink;

import static io.carbyne.flink.LocalFlink.PAIRS;
import static io.carbyne.flink.LocalFlink.declare;
import static io.carbyne.flink.LocalFlink.ids;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.api.CarbyneTable;
import io.carbyne.sdk.testing.Cells;
import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job is submitted only if its checkpoints let the sink commit each row once. */
@Timeout(300)
class CheckpointSettingsIT {
  private static final String NEEDS_CHECKPOINTS = "Set execution.checkpointing.interval";

  private final StreamExecutionEnvironment streams =
      new StreamExecutionEnvironment(LocalFlink.settings(Map.of()));
  private final StreamTableEnvironment flink = StreamTableEnvironment.create(streams);
  private CarbyneTable rows;

  @BeforeEach
  void createTables(@TempDir Path folder) {
    rows = LocalFlink.createPairs(folder);
    declare(flink, "t", PAIRS, folder);
    flink.executeSql(
        "CREATE TABLE endless (%s) WITH ('connector'='datagen', 'rows-per-second'='10')"
            .formatted(PAIRS));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM endless",
        "SELECT * FROM t UNION ALL SELECT * FROM endless",
        "SELECT t.id, endless.name FROM t JOIN endless ON t.id = endless.id"
      })
  void anEndlessQueryWithNoCheckpointsIsRefused(String query) {
    assertThatThrownBy(() -> flink.executeSql("INSERT INTO t " + query))
        .hasStackTraceContaining(NEEDS_CHECKPOINTS)
        .hasStackTraceContaining("endless");
  }

  @Test
  void inputThatEndsNeedsNoCheckpointsEvenBesideAnEndlessQuery() {
    flink.createTemporaryView("numbers", streams.fromData(1, 2));
    flink.executeSql("CREATE TABLE nowhere (%s) WITH ('connector'='blackhole')".formatted(PAIRS));
    TableResult result =
        flink
            .createStatementSet()
            .addInsertSql("INSERT INTO t VALUES (0, 'n')")
            .addInsertSql("INSERT INTO t SELECT f0, 'n' FROM numbers")
            .addInsertSql(
                "INSERT INTO t SELECT 3, name FROM endless /*+ OPTIONS('number-of-rows'='1') */")
            .addInsertSql("INSERT INTO nowhere SELECT * FROM endless")
            .execute();

    LocalFlink.waitUntil(() -> rows.scan().count() == 4);
    result.getJobClient().orElseThrow().cancel().join();
    assertThat(Cells.ids(rows.scan())).isEqualTo(ids(0, 4));
  }

  @Test
  @SuppressWarnings("deprecation") // See Feed.
  void aDataStreamProgramIsJudgedByTheSettingsThatItEndsWith() throws Exception {
    Feed feed = new Feed();
    flink.createTemporaryView("feed", streams.addSource(feed));
    flink
        .createStatementSet()
        .addInsertSql("INSERT INTO t SELECT f0, 'n' FROM feed")
        .attachAsDataStream();
    assertGraphIsRefused(NEEDS_CHECKPOINTS);

    streams.enableCheckpointing(200, CheckpointingMode.AT_LEAST_ONCE);
    assertGraphIsRefused("Set it to EXACTLY_ONCE");

    streams.enableCheckpointing(200, CheckpointingMode.EXACTLY_ONCE);
    setFinalCheckpoint(false);
    assertGraphIsRefused("Set it to true");

    setFinalCheckpoint(true);
    JobClient job = streams.executeAsync();
    feed.sendUpTo(5);
    LocalFlink.waitUntil(() -> rows.scan().count() >= 5);
    job.cancel().join();
    assertThat(Cells.ids(rows.scan())).isEqualTo(ids(0, 5));
  }

  private void setFinalCheckpoint(boolean on) {
    streams.configure(
        Configuration.fromMap(
            Map.of("execution.checkpointing.checkpoints-after-tasks-finish", "" + on)));
  }

  /** Builds the job as {@code execute} does, and keeps the program for another try. */
  private void assertGraphIsRefused(String remedy) {
    assertThatThrownBy(() -> streams.getStreamGraph(false)).hasMessageContaining(remedy);
  }

  @Test
  void checkpointsThatAllowRepeatsAreRefusedInSql() {
    flink
        .getConfig()
        .set("execution.checkpointing.interval", "1 s")
        .set("execution.checkpointing.mode", "AT_LEAST_ONCE");

    assertThatThrownBy(() -> flink.executeSql("INSERT INTO t SELECT * FROM t"))
        .hasStackTraceContaining("Set it to EXACTLY_ONCE");
  }
}
