package io.carbyne.flink;

import static io.carbyne.flink.LocalFlink.RESTARTS;
import static io.carbyne.flink.LocalFlink.RESUME_FROM;
import static io.carbyne.flink.LocalFlink.ids;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.api.CarbyneTable;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.maintain.Cleaner;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.testing.SharedTable;
import io.carbyne.core.txn.Table;
import io.carbyne.sdk.testing.Cells;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs that resume from a savepoint or a checkpoint which the table has moved past. */
@Timeout(300)
class GoingBackIT {
  private static final String OPTION = "sink.allow-duplicates-on-restore";
  private static final String ALLOWED = "/*+ OPTIONS('%s'='true') */".formatted(OPTION);

  @TempDir Path scratch;
  private Path folder;
  private CarbyneTable rows;

  @BeforeEach
  void createTable() {
    folder = scratch.resolve("target");
    rows = LocalFlink.createPairs(folder);
  }

  private FeedJob resume(String saved) {
    return new FeedJob(folder, Map.of(RESUME_FROM, saved));
  }

  private String commitAt(FeedJob job, int upTo) {
    long before = rows.version();
    String checkpoint = job.checkpointAt(upTo);
    LocalFlink.waitUntil(() -> rows.version() > before);
    return checkpoint;
  }

  /** The refusal must end even a job that would restart for ever. */
  private void assertRefused(String saved) {
    long before = rows.version();
    Map<String, String> settings = Map.of(RESUME_FROM, saved, RESTARTS, "exponential-delay");
    assertThatThrownBy(() -> new FeedJob(folder, settings).endAt(1000))
        .hasStackTraceContaining("would come twice")
        .hasStackTraceContaining(OPTION);
    assertThat(rows.version()).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void goingBackNeedsTheOptionAndTheJobThenGoesOnWithoutIt(boolean toSavepoint) throws Exception {
    FeedJob first = new FeedJob(folder, Map.of());
    String old = toSavepoint ? first.savepointAt(100) : commitAt(first, 100);
    first.checkpointAt(200);
    String newest = first.checkpointAt(300);
    LocalFlink.waitUntil(() -> rows.scan().count() == 300);
    first.cancel();
    Table table = LocalFlink.open(folder);
    Cleaner.clean(table, Tasks.IN_THREAD, CleanOptions.FORCED);

    assertRefused(old);

    Map<String, String> settings =
        Map.of(RESUME_FROM, old, "parallelism.default", toSavepoint ? "1" : "2");
    FeedJob second = new FeedJob(folder, settings, ALLOWED);
    second.feed.sendUpTo(350);
    String stopped = second.stopWithSavepoint();
    assertRefused(newest);
    resume(stopped).endAt(400);

    assertThat(Cells.ids(rows.scan()))
        .isEqualTo(Stream.concat(ids(0, 300).stream(), ids(100, 400).stream()).sorted().toList());
  }

  @Test
  void aSavepointServesUntilAJobThatResumedFromItCommits() throws Exception {
    FeedJob first = new FeedJob(folder, Map.of());
    String empty = first.savepointAt(0);
    String saved = first.savepointAt(100);
    first.cancel();
    FeedJob idle = resume(saved);
    idle.checkpointAt(100);
    idle.cancel();

    resume(saved).endAt(200);

    assertRefused(saved);
    assertRefused(empty);
    assertThat(Cells.ids(rows.scan())).isEqualTo(ids(0, 200));
  }

  @Test
  void aSavepointsOwnRowsAreRefusedOnceAnotherRunHasWrittenThem() throws Exception {
    FeedJob first = new FeedJob(folder, Map.of());
    String checkpoint = commitAt(first, 100);
    String later = first.savepointAt(200);
    first.cancel();
    resume(checkpoint).endAt(150);

    assertRefused(later);

    assertThat(Cells.ids(rows.scan())).isEqualTo(ids(0, 150));
  }

  @Test
  void ofTwoJobsThatShareASavepointOnlyTheFirstToCommitGoesOn() throws Exception {
    FeedJob original = new FeedJob(folder, Map.of());
    commitAt(original, 100);
    FeedJob twin = resume(original.savepointAt(100));
    commitAt(twin, 200);

    assertThatThrownBy(() -> original.endAt(250)).hasStackTraceContaining("would come twice");

    twin.endAt(300);
    assertThat(Cells.ids(rows.scan())).isEqualTo(ids(0, 300));
  }

  @Test
  void anOldCopyOfTheTableIsRefusedAndAnotherTableTakesTheRowsThatFollow() throws Exception {
    Path copy = SharedTable.copy(folder, scratch.resolve("copy"));
    FeedJob first = new FeedJob(folder, Map.of());
    commitAt(first, 100);
    Map<String, String> saved = Map.of(RESUME_FROM, first.stopWithSavepoint());

    assertThatThrownBy(() -> new FeedJob(copy, saved).endAt(200))
        .hasStackTraceContaining("lacks the job's earlier rows");
    assertThat(LocalFlink.open(copy).snapshot().version()).isZero();

    Path other = scratch.resolve("other");
    CarbyneTable otherRows = LocalFlink.createPairs(other);
    new FeedJob(other, saved).endAt(200);
    assertThat(Cells.ids(otherRows.scan())).isEqualTo(ids(100, 200));
  }
}
