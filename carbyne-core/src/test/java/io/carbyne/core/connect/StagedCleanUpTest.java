package io.carbyne.core.connect;

import static io.carbyne.core.testing.TestTables.bag;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.StreamMark;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.Transform;
import io.carbyne.core.testing.FaultyStorage;
import io.carbyne.core.testing.TestTables;
import io.carbyne.core.txn.Table;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clean-up of a staging folder whose table keeps some of its history. */
class StagedCleanUpTest {
  private static final Field PART = Field.of(2, "part", Type.BIGINT);
  private static final Schema COLUMNS = Schema.of(TestTables.ID, PART);

  @TempDir Path parent;
  private final String folder = StagedBatch.folderOf("job", UUID.randomUUID());
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private Table table;
  private TableHandle handle;

  @BeforeEach
  void createTable() {
    table =
        TestTables.create(
            parent, TableDefinition.of(COLUMNS).partitionedBy("part", Transform.IDENTITY));
    handle = TestTables.handle(table);
  }

  private SortSpace space() {
    return new SortSpace(1 << 20, parent);
  }

  private static List<List<Object>> rows(long... ids) {
    return LongStream.of(ids).mapToObj(id -> List.<Object>of(id, id)).toList();
  }

  /** Writes a file for each id. */
  private StagedBatch stage(long number, long... ids) {
    TableDefinition definition = table.snapshot().definition();
    String name = StagedBatch.subfolderOf(table.snapshot().version(), "writer-" + number);
    try (TableWriter writer =
        StagedBatch.newWriter(table.storage(), definition, folder, name, space())) {
      writer.write(PlainRows.toBatch(definition.schema(), rows(ids)));
      return new StagedBatch(
          definition.id(),
          folder,
          List.of(name),
          new StreamMark.Epoch("run", number, 0),
          new StagedRows(definition, false, List.of(writer.finish())));
    }
  }

  private StagedBatch commit(StagedBatch batch) {
    batch.commit(handle, space());
    return batch;
  }

  private void commitUpTo(long version) {
    while (table.snapshot().version() < version) {
      table.commit("LABEL", draft -> draft.takeLabel("l" + draft.version()));
    }
  }

  /** A time between two commits, with room for the clean-up's own clock to have moved on. */
  private static Instant pause() throws InterruptedException {
    Instant now = Instant.now();
    Thread.sleep(400);
    return now;
  }

  private Storage watched() {
    return new FaultyStorage(
        table.storage(),
        (method, path, real) -> {
          requests.add(path);
          return real.get();
        });
  }

  private void cleanUpTo(Instant time) {
    new Catalog()
        .table(watched())
        .maintenance()
        .clean(new CleanOptions(false, false, Optional.of(Duration.between(time, Instant.now()))));
    assertThat(handle.maintenance().verify().problems()).isEmpty();
  }

  @Test
  void cleanUpLooksOnlyBelowItsHorizon() throws InterruptedException {
    commit(stage(0, 0));
    commitUpTo(100);
    commit(stage(1, 1));
    handle.truncate();
    commitUpTo(110);
    Instant cutoff = pause();
    commitUpTo(120);
    commit(stage(2, 2));
    commitUpTo(200);
    commit(stage(3, 3));
    assertThat(table.storage().list(folder + "/v0xxxxx"))
        .containsExactlyInAnyOrder("v0xx", "v1xx", "v2xx");

    cleanUpTo(cutoff);

    assertThat(requests)
        .filteredOn(path -> path.startsWith(folder))
        .isNotEmpty()
        .noneMatch(path -> path.contains("v2xx") || path.contains("writer-2"));
    assertThat(table.storage().list(folder + "/v0xxxxx")).containsExactlyInAnyOrder("v1xx", "v2xx");
    assertThat(table.storage().list(folder + "/v0xxxxx/v1xx"))
        .containsExactlyInAnyOrder("v120-writer-2", "v120-writer-2.claim");
    assertThat(bag(TestTables.rows(table))).isEqualTo(bag(rows(2, 3)));
  }

  @Test
  void aSearchForUncommittedSubfoldersSkipsTheOldOnes() {
    StagedBatch old = stage(0, 0);
    commitUpTo(100);
    commit(old);
    StagedBatch recent = stage(1, 1);

    assertThat(StagedBatch.uncommittedIn(watched(), folder, 100)).isEqualTo(recent.files());
    assertThat(requests).noneMatch(path -> path.endsWith("v0xx"));
  }

  @Test
  void theRowsOfATableThatWasReplacedAfterTheHorizonStay() throws InterruptedException {
    commitUpTo(110);
    Instant cutoff = pause();
    commitUpTo(120);
    Schema other = Schema.of(Field.of(20, "id", Type.BIGINT), Field.of(21, "part", Type.BIGINT));
    handle.begin(table.snapshot()).replaceUnlessWritten(TableDefinition.of(other));
    commit(stage(0, 7));

    cleanUpTo(cutoff);

    assertThat(TestTables.rows(table)).isEqualTo(rows(7));
  }

  @Test
  void anOldSubfolderThatWasCommittedLateStaysWholeThoughATagKeepsOnlyPartOfIt()
      throws InterruptedException {
    StagedBatch late = stage(0, 1, 2);
    commitUpTo(110);
    Instant cutoff = pause();
    commitUpTo(120);
    commit(late);
    handle.dropPartitions(definition -> handle.partitions(table.snapshot()).get(0)::equals);
    assertThat(TestTables.rows(table)).hasSize(1);
    handle.createTag("half", table.snapshot(), false);

    cleanUpTo(cutoff);

    handle.restore(handle.snapshotAt(121));
    assertThat(bag(TestTables.rows(table))).isEqualTo(bag(rows(1, 2)));
  }

  private static Path copy(Path from, Path to) throws IOException {
    try (Stream<Path> paths = Files.walk(from)) {
      for (Path path : paths.toList()) {
        Files.copy(path, to.resolve(from.relativize(path)));
      }
    }
    return to;
  }

  /** The stored table has committed the id 0. The ids 1 and 2 wait in the stored batch. */
  @Test
  void aStoredStagingFolderIsCommittedAndCleaned() throws IOException {
    Path fixture = Path.of("src/test/fixtures/0.2.0-staged");
    table = TestTables.open(copy(fixture.resolve("table"), parent.resolve("stored")));
    handle = TestTables.handle(table);
    handle.maintenance().clean(CleanOptions.FORCED);
    commit(StagedBatch.decode(Files.readAllBytes(fixture.resolve("batch"))));
    assertThat(bag(TestTables.rows(table))).isEqualTo(bag(rows(0, 1, 2)));

    handle.truncate();
    handle.maintenance().clean(CleanOptions.FORCED);
    assertThat(table.storage().list("_streams")).isEmpty();
  }
}
