package io.carbyne.flink;

import static io.carbyne.flink.LocalFlink.PAIRS;
import static io.carbyne.flink.LocalFlink.RESTARTS;
import static io.carbyne.flink.LocalFlink.RESUME_FROM;
import static io.carbyne.flink.LocalFlink.declare;
import static io.carbyne.flink.LocalFlink.ids;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.api.Carbyne;
import io.carbyne.api.CarbyneTable;
import io.carbyne.core.testing.SharedTable;
import io.carbyne.sdk.testing.Cells;
import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.table.api.TableEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job that copies one table into another, and is saved in the middle of its splits. */
@Timeout(300)
class SavedCopyIT {
  private static final String QUERY = "SELECT slow(id), name FROM source WHERE id >= 10";
  private static final int ROWS = 6000;

  @TempDir Path scratch;

  private Job copy(Path tables, String query, long pauseMillis, Map<String, String> settings) {
    TableEnvironment flink = LocalFlink.session(settings);
    flink.createTemporaryFunction("slow", new Slow(pauseMillis));
    declare(flink, "source", PAIRS, tables.resolve("source"));
    declare(flink, "t", PAIRS, tables.resolve("copy"));
    return new Job(flink.executeSql("INSERT INTO t " + query), scratch);
  }

  private static CarbyneTable open(Path folder) {
    return Carbyne.create().openTable(folder.toString());
  }

  /**
   * The release ran the query on the ids below 6000, less those deleted from 5000 on. It committed
   * a checkpoint, took a savepoint whose rows are still staged, and was cancelled.
   */
  @ParameterizedTest
  @ValueSource(strings = {"checkpoint", "savepoint"})
  void whatTheFirstReleaseSavedResumes(String saved) throws Exception {
    Path tables = SharedTable.copy(Path.of("src/test/fixtures/0.1.0"), scratch.resolve("old"));
    CarbyneTable copy = open(tables.resolve("copy"));
    assertThat(copy.scan().count()).isBetween(1L, 4000L);
    LocalFlink.append(open(tables.resolve("source")), ROWS, ROWS + 1);
    Map<String, String> resume = Map.of(RESUME_FROM, tables.resolve(saved).toUri().toString());

    copy(tables, QUERY, 0, Job.withManualCheckpoints(scratch, resume)).await();

    assertThat(Cells.ids(copy.scan())).isEqualTo(ids(10, 5000));
  }

  @Test
  void aJobWithNoCheckpointsResumesOnlyFromWhereItStoppedAndWithItsOwnScan() throws Exception {
    CarbyneTable source = LocalFlink.createPairs(scratch.resolve("source"));
    LocalFlink.append(source, 0, ROWS);
    CarbyneTable copy = LocalFlink.createPairs(scratch.resolve("copy"));
    // One reader, since an idle one would end, and a stop must not meet a task that is ending.
    Job first = copy(scratch, QUERY, 50, Map.of("parallelism.default", "1"));
    first.waitUntilRunning(0);
    assertRefused(QUERY, first.savepoint(), "took no checkpoints");
    String stopped = first.stopWithSavepoint();
    LocalFlink.append(source, ROWS, ROWS + 1);

    assertRefused(QUERY.replace("10", "20"), stopped, "its own query");
    assertRefused(
        QUERY.replace("source", "source /*+ OPTIONS('version'='2') */"), stopped, "read version 1");
    copy(scratch, QUERY, 0, Map.of(RESUME_FROM, stopped)).await();

    assertThat(Cells.ids(copy.scan())).isEqualTo(ids(10, ROWS));
  }

  private void assertRefused(String query, String saved, String reason) {
    Map<String, String> settings = Map.of(RESUME_FROM, saved, RESTARTS, "exponential-delay");
    assertThatThrownBy(() -> copy(scratch, query, 0, settings).await())
        .hasStackTraceContaining(reason);
  }
}
