package io.carbyne.flink;

import static io.carbyne.flink.LocalFlink.PAIRS;
import static io.carbyne.flink.LocalFlink.RESTARTS;
import static io.carbyne.flink.LocalFlink.RESUME_FROM;
import static io.carbyne.flink.LocalFlink.declare;
import static io.carbyne.flink.LocalFlink.ids;
import static io.carbyne.flink.LocalFlink.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.api.Carbyne;
import io.carbyne.api.CarbyneTable;
import io.carbyne.api.Column;
import io.carbyne.api.ColumnType;
import io.carbyne.api.TableSpec;
import io.carbyne.core.connect.Catalog;
import io.carbyne.core.connect.StagedBatch;
import io.carbyne.core.connect.TableMaintenance;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.log.TableFolder;
import io.carbyne.core.maintain.Cleaner;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.txn.Table;
import io.carbyne.sdk.testing.Cells;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.table.api.CompiledPlan;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real jobs that fail and restart. */
@Timeout(300)
class ExactlyOnceIT {
  @TempDir Path scratch;
  private Path folder;
  private CarbyneTable rows;
  private Table table;

  @BeforeEach
  void createTable() {
    folder = scratch.resolve("target");
    rows = LocalFlink.createPairs(folder);
    table = LocalFlink.open(folder);
  }

  private void waitForRows(long count) {
    waitUntil(() -> rows.scan().count() >= count);
  }

  /** What waits for a commit, or was left behind. */
  private List<String> stagedFiles() {
    return new TableFolder(table.storage())
        .stagingFolders().stream()
            .flatMap(staging -> StagedBatch.uncommittedIn(table.storage(), staging, 0).stream())
            .toList();
  }

  private void assertHasOnly(List<Integer> expected) {
    assertThat(Cells.ids(rows.scan())).isEqualTo(expected);
    assertThat(stagedFiles()).isEmpty();
  }

  @Test
  void afterATaskFailsEachRowComesOnceAndTheAbandonedFilesGo() throws Exception {
    FeedJob job =
        new FeedJob(
            folder,
            Map.of(RESTARTS, "fixed-delay", "execution.checkpointing.unaligned.enabled", "true"));
    job.savepointAt(50);
    assertThat(rows.scan().count()).isZero();
    job.checkpointAt(50);
    waitForRows(50);
    assertThat(rows.version()).as("One commit for both subtasks").isOne();
    job.savepointAt(200);
    assertThat(stagedFiles()).hasSize(2);

    job.feed.fail();
    job.waitUntilRunning(1);
    job.endAt(300);

    assertHasOnly(ids(0, 300));
    assertThat(
            table.snapshot().liveSegments().stream()
                .flatMap(each -> table.liveFiles(each).stream()))
        .as("The files are committed where they were staged")
        .hasSize(4)
        .allMatch(file -> file.path().startsWith("_streams/"));

    new Catalog()
        .table(table.storage())
        .maintenance()
        .compact(TableMaintenance.CompactionKind.CLOSE_STREAMING, List.of());
    Cleaner.clean(table, Tasks.IN_THREAD, CleanOptions.FORCED);
    assertHasOnly(ids(0, 300));
    assertThat(folder.resolve("_streams")).isEmptyDirectory();
  }

  @Test
  void aRestartListsOnlyRecentSubfolders() throws Exception {
    for (int i = 0; i < 100; i++) {
      String hours = String.valueOf(1000 + i);
      table.commit(
          "ALTER",
          draft -> draft.define(draft.base().definition().withProperty("RETAIN_HOURS", hours)));
    }
    FeedJob job = new FeedJob(folder, Map.of(RESTARTS, "fixed-delay"));
    job.checkpointAt(50);
    waitForRows(50);
    String staging = new TableFolder(table.storage()).stagingFolders().get(0);
    String old = StagedBatch.subfolderOf(0, "old");
    table.storage().createIfAbsent(staging + "/" + old, new byte[0]);
    job.savepointAt(100);
    List<String> abandoned = StagedBatch.uncommittedIn(table.storage(), staging, 100);
    assertThat(abandoned).hasSize(2);

    job.feed.fail();
    job.waitUntilRunning(1);
    job.checkpointAt(150);
    waitUntil(() -> stagedFiles().equals(List.of(old)));

    job.endAt(200);
    assertHasOnly(ids(0, 200));
  }

  @Test
  void aCheckpointWhoseCommitFailedOutlastsForcedCleanUpAndResumesInAnotherJob() throws Exception {
    Path obstacle = Files.createFile(folder.resolve(TableFolder.DATA));
    FeedJob doomed = new FeedJob(folder, Map.of());
    String checkpoint = doomed.checkpointAt(100);
    assertThatThrownBy(doomed::await).hasStackTraceContaining("Could not create");
    Files.delete(obstacle);
    assertThat(rows.scan().count()).isZero();

    Cleaner.clean(table, Tasks.IN_THREAD, CleanOptions.FORCED);
    new FeedJob(folder, Map.of(RESUME_FROM, checkpoint, "parallelism.default", "3")).endAt(150);

    assertHasOnly(ids(0, 150));
  }

  @Test
  void fullStreamingSegmentsAreHandedOffWhileTheJobRunsAndAtItsEnd() throws Exception {
    table.commit(
        "ALTER",
        draft ->
            draft.define(
                draft.base().definition().withProperty("STREAMING_SEGMENT_MAX_SIZE", "1")));
    FeedJob job = new FeedJob(folder, Map.of());
    job.checkpointAt(100);
    waitUntil(() -> table.snapshot().liveSegments().stream().anyMatch(each -> !each.isStreamed()));
    job.endAt(200);
    assertThat(table.snapshot().liveSegments()).noneMatch(Segment::isStreamed);
    assertHasOnly(ids(0, 200));
  }

  @Test
  void aFileThatADyingTaskLeftLateGoesAtTheEnd() throws Exception {
    FeedJob job = new FeedJob(folder, Map.of());
    job.checkpointAt(50);
    waitForRows(50);
    try (Stream<Path> jobs = Files.list(folder.resolve("_streams"))) {
      Files.createFile(jobs.findAny().orElseThrow().resolve(StagedBatch.subfolderOf(0, "late")));
    }

    job.endAt(100);

    assertHasOnly(ids(0, 100));
  }

  private TableEnvironment withSourceOf(int count, Map<String, String> settings) {
    Path source = scratch.resolve("source");
    LocalFlink.append(LocalFlink.createPairs(source), 0, count);
    TableEnvironment flink = LocalFlink.session(settings);
    declare(flink, "source", PAIRS, source);
    declare(flink, "same_source", PAIRS, source);
    declare(flink, "t", PAIRS, folder);
    return flink;
  }

  @Test
  void aSourceThatFailsInTheMiddleOfASplitGoesOnFromThere() throws Exception {
    TableEnvironment flink =
        withSourceOf(
            40_000, Map.of(RESTARTS, "fixed-delay", "execution.checkpointing.interval", "200 ms"));
    FailsOnceCommitted failure = new FailsOnceCommitted(folder);
    flink.createTemporaryFunction("failing", failure);
    flink.executeSql("INSERT INTO t SELECT failing(id), name FROM source").await();
    assertThat(failure.hasFailed()).isTrue();
    assertHasOnly(ids(0, 40_000));
  }

  @ParameterizedTest
  @ValueSource(strings = {"batch", "streaming"})
  void aJobWithNoCheckpointsThatRunsAgainAfterItsCommitCountsOnce(String mode) throws Exception {
    TableEnvironment flink =
        withSourceOf(20_000, Map.of(RESTARTS, "fixed-delay", "execution.runtime-mode", mode));
    FailsOnceCommitted failure = new FailsOnceCommitted(folder);
    flink.createTemporaryFunction("failing", failure);
    flink.executeSql("CREATE TABLE nowhere (id INT) WITH ('connector'='blackhole')");
    flink
        .createStatementSet()
        .addInsertSql("INSERT INTO t SELECT * FROM source")
        .addInsertSql("INSERT INTO nowhere SELECT failing(id) FROM same_source")
        .execute()
        .await();
    assertThat(failure.hasFailed()).isTrue();
    assertHasOnly(ids(0, 20_000));
    assertThat(table.snapshot().liveSegments()).hasSize(1).noneMatch(Segment::isStreamed);
  }

  @Test
  void jobsOfOnePlanOrOfOneIdAreNoDuplicates() throws Exception {
    TableEnvironment flink = withSourceOf(1, Map.of());
    CompiledPlan plan = flink.compilePlanSql("INSERT INTO t SELECT * FROM source");
    TableResult first = plan.execute();
    plan.execute().await();
    first.await();

    // A cluster refuses an id that it knows, so this job gets a new one.
    JobID used = first.getJobClient().orElseThrow().getJobID();
    TableEnvironment elsewhere =
        LocalFlink.session(
            Map.of("execution.target", "local", "$internal.pipeline.job-id", used.toHexString()));
    declare(elsewhere, "t", PAIRS, folder);
    TableResult third = elsewhere.executeSql("INSERT INTO t VALUES (0, 'n0')");
    third.await();

    assertThat(third.getJobClient().orElseThrow().getJobID()).isEqualTo(used);
    assertHasOnly(List.of(0, 0, 0));
  }

  @Test
  void aRowThatDoesNotFitFailsTheJobBeforeAnyIsCommitted() {
    Path narrow = scratch.resolve("narrow");
    CarbyneTable target =
        Carbyne.create()
            .createTable(
                narrow.toString(),
                TableSpec.of(
                    Column.of("id", ColumnType.INT), Column.of("name", ColumnType.varchar(3))));
    TableEnvironment flink = withSourceOf(101, Map.of());
    declare(flink, "narrow", PAIRS, narrow);
    assertThatThrownBy(() -> flink.executeSql("INSERT INTO narrow SELECT * FROM source").await())
        .hasStackTraceContaining("cannot hold the String n100");
    assertThat(target.version()).isZero();
  }
}
