package io.carbyne.core.log;

import static io.carbyne.core.testing.TestTables.*;
import static io.carbyne.core.testing.TestTables.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.maintain.Cleaner;
import io.carbyne.core.manifest.ManifestPart;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.testing.FaultyStorage;
import io.carbyne.core.txn.Load;
import io.carbyne.core.txn.NewTable;
import io.carbyne.core.txn.Segments;
import io.carbyne.core.txn.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DropTest {
  private static final TableDefinition DEFINITION = TableDefinition.of(IDS);
  private static final String START = "_log/checkpoints/0000000000000000002.start";

  @TempDir Path parent;
  Path folder;
  Table table;

  @BeforeEach
  void createTable() {
    folder = parent.resolve("t");
    table = open(folder);
    table.create(DEFINITION);
  }

  private void recreate() {
    open(folder).drop();
    open(folder).create(DEFINITION);
  }

  /** The table, with something done just before its first put under a path. */
  private Table racing(String prefix, Runnable rival) {
    AtomicBoolean raced = new AtomicBoolean();
    return new Tables()
        .at(
            new FaultyStorage(
                table.storage(),
                (method, path, real) -> {
                  if (method.equals("createIfAbsent")
                      && path.startsWith(prefix)
                      && !raced.getAndSet(true)) {
                    rival.run();
                  }
                  return real.get();
                }));
  }

  @ParameterizedTest
  @ValueSource(strings = {"data/mine.csv", "data/v1-final/a", "_log/notes", "_log/checkpoints/x"})
  void otherFilesOutliveADropAndStopACreate(String path) throws IOException {
    append(table, ids(0, 3));
    Path mine = folder.resolve(path);
    Files.createDirectories(mine.getParent());
    Files.writeString(mine, "mine");
    table.drop();
    assertThat(table.exists()).isFalse();
    assertThatThrownBy(() -> table.create(DEFINITION)).hasMessageContaining("Move that away");
    assertThat(files(table)).containsExactly(mine);
  }

  @Test
  void anInterruptedDropLeavesNothingReadableAndCanBeFinished() {
    // Two folders of data, three entries, the hint and the two marks.
    for (int deletes = 0; deletes < 8; deletes++) {
      append(table, ids(0, 1));
      append(table, ids(1, 2));
      AtomicInteger left = new AtomicInteger(deletes);
      FaultyStorage failing =
          new FaultyStorage(
              table.storage(),
              (method, path, real) -> {
                if (method.equals("delete") && left.getAndDecrement() == 0) {
                  throw FaultyStorage.failure();
                }
                return real.get();
              });
      assertThatThrownBy(new Tables().at(failing)::drop).hasMessageContaining("timed out");
      for (Table reader : List.of(table, open(folder))) {
        assertThatThrownBy(reader::snapshot).hasMessageContaining("drop it again");
      }
      assertThatThrownBy(() -> table.create(DEFINITION)).hasMessageContaining("Drop it");
      table.drop();
      assertThat(folder).doesNotExist();
      table.create(DEFINITION);
    }
  }

  @Test
  void aCommitThatRacesADropFailsAndLeavesNothing() {
    assertThatThrownBy(() -> append(racing("_log", table::drop), ids(0, 3)))
        .hasMessageContaining("no Carbyne table");
    assertThat(folder).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2})
  void aCommitThatRacesADropAndACreateLeavesTheNewTableSound(int commitsBefore) {
    LongStream.range(0, commitsBefore).forEach(i -> append(table, ids(i, i + 1)));
    assertThatThrownBy(() -> append(racing("_log", this::recreate), ids(0, 3)))
        .hasMessageContaining("was replaced");
    append(table, ids(7, 8));
    assertThat(rows(open(folder))).isEqualTo(ids(7, 8));
  }

  @Test
  void aCheckpointThatRacesADropDoesNotBringTheTableBack() {
    Table slow = racing("_log/checkpoints", this::recreate);
    LongStream.range(0, 50).forEach(i -> slow.commit("LABEL", draft -> draft.takeLabel("l" + i)));
    assertThat(open(folder).snapshot().version()).isZero();
  }

  @Test
  void anEntryOfADroppedTableIsNeverApplied() throws IOException {
    append(table, ids(0, 1));
    Path entry = folder.resolve("_log/0000000000000000001");
    byte[] stray = Files.readAllBytes(entry);
    recreate();
    Files.write(entry, stray);
    assertThatThrownBy(open(folder)::snapshot)
        .hasMessageContainingAll(entry.toString(), "does not follow");
  }

  @Test
  void nothingOfADroppedTableIsCommittedToItsSuccessor() {
    append(table, ids(0, 1));
    Snapshot past = table.snapshot();
    Load load = begin(table);
    recreate();
    append(table, ids(5, 6));
    assertThatThrownBy(() -> new Segments(table).restore(past))
        .hasMessageContaining("another table");
    assertThatThrownBy(() -> commit(load, ids(1, 2))).hasMessageContaining("was replaced");
    assertThat(rows(table)).isEqualTo(ids(5, 6));
  }

  /** Gives the start that a clean-up wrote at version 2, and then begins a new table. */
  private byte[] startOfADroppedTable() {
    append(table, ids(0, 1));
    Cleaner.clean(table, Tasks.IN_THREAD, CleanOptions.FORCED);
    byte[] start = table.storage().read(START);
    recreate();
    return start;
  }

  @Test
  void aStartThatADroppedTablesCleanUpTakesBackCostsNoCommit() {
    byte[] stray = startOfADroppedTable();
    FaultyStorage.Hook lateCleanUp =
        (method, path, real) -> {
          Object reply = real.get();
          if (method.equals("createIfAbsent")) {
            table.storage().createIfAbsent(START, stray);
          } else if (method.equals("list") && path.equals("_log/checkpoints")) {
            table.storage().delete(START);
          }
          return reply;
        };
    append(new Tables().at(new FaultyStorage(table.storage(), lateCleanUp)), ids(5, 6));
    assertThat(rows(open(folder))).isEqualTo(ids(5, 6));
  }

  @Test
  void aDroppedTablesStartNeverStandsInForTheNewTablesEntries() {
    byte[] stray = startOfADroppedTable();
    append(table, ids(5, 6));
    Table slow = racing(START, () -> table.storage().createIfAbsent(START, stray));
    assertThat(Cleaner.clean(slow, Tasks.IN_THREAD, CleanOptions.FORCED).logEntries()).isZero();
    assertThatThrownBy(open(folder)::snapshot).hasMessageContainingAll(START, "does not follow");
    table.storage().delete(START);
    assertThat(rows(open(folder))).isEqualTo(ids(5, 6));
  }

  @Test
  void aDroppedTablesCheckpointIsPassedOver() {
    String checkpoint = "_log/checkpoints/0000000000000000050";
    LongStream.range(0, 50).forEach(i -> table.commit("LABEL", draft -> draft.takeLabel("a" + i)));
    byte[] stray = table.storage().read(checkpoint);
    recreate();
    LongStream.range(0, 50).forEach(i -> table.commit("LABEL", draft -> draft.takeLabel("b" + i)));
    table.storage().delete(checkpoint);
    table.storage().createIfAbsent(checkpoint, stray);
    assertThat(open(folder).snapshot().labels()).contains("b0").doesNotContain("a0");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aNewTableWhoseFirstRowsWentWithAnotherTableIsNotCreated(boolean duringItsCommit) {
    table.drop();
    Runnable createAndDrop =
        () -> {
          table.create(DEFINITION);
          table.drop();
        };
    Runnable mustNotCommit = () -> fail("The loss of the rows was there to see before the commit");
    Table slow = racing("_log", duringItsCommit ? createAndDrop : mustNotCommit);
    Load load = new Load(new NewTable(slow, DEFINITION).transaction());
    ManifestPart written = write(load, ids(0, 3));
    if (!duringItsCommit) {
      createAndDrop.run();
    }
    assertThatThrownBy(() -> load.commit("CREATE TABLE", List.of(written)))
        .hasMessageContaining("deleted while it was being created");
    assertThat(table.exists()).isFalse();
  }

  @Test
  void aCleanUpThatRacesADropAndACreateLeavesTheNewTableSound() {
    append(table, ids(0, 1));
    Table slow =
        racing(
            START,
            () -> {
              recreate();
              append(table, ids(5, 6));
            });
    Cleaner.clean(slow, Tasks.IN_THREAD, CleanOptions.FORCED);
    assertThat(rows(open(folder))).isEqualTo(ids(5, 6));
  }

  @Test
  void aCleanUpSweepsNoFolderOfTheNextTable() {
    append(table, ids(0, 1));
    AtomicBoolean committed = new AtomicBoolean();
    AtomicBoolean raced = new AtomicBoolean();
    FaultyStorage.Hook recreatesAfterTheCommit =
        (method, path, real) -> {
          if (committed.get() && path.startsWith("data") && !raced.getAndSet(true)) {
            recreate();
            append(table, ids(5, 6));
          }
          committed.compareAndSet(false, method.equals("createIfAbsent"));
          return real.get();
        };
    Table slow = new Tables().at(new FaultyStorage(table.storage(), recreatesAfterTheCommit));
    // With the manifest in its cache, the clean-up gets as far as its sweep.
    assertThat(rows(slow)).isEqualTo(ids(0, 1));
    Cleaner.clean(slow, Tasks.IN_THREAD, CleanOptions.FORCED);
    assertThat(rows(open(folder))).isEqualTo(ids(5, 6));
  }

  @Test
  void aCommitThatRacesADropAndACreateTakesBackNoEntryOfTheNewTable() {
    Runnable recreateAndLoad =
        () -> {
          recreate();
          append(table, ids(5, 6));
        };
    assertThatThrownBy(() -> append(racing("_log", recreateAndLoad), ids(0, 3)))
        .hasMessageContaining("was replaced");
    assertThat(rows(open(folder))).isEqualTo(ids(5, 6));
  }

  @Test
  void aCleanUpNeverGivesItsHorizonToTheNextTable() {
    append(table, ids(0, 1));
    AtomicBoolean raced = new AtomicBoolean();
    FaultyStorage.Hook recreatesBeforeTheCommit =
        (method, path, real) -> {
          if (path.equals("data") && !raced.getAndSet(true)) {
            recreate();
            append(table, ids(5, 6));
          }
          return real.get();
        };
    Table slow = new Tables().at(new FaultyStorage(table.storage(), recreatesBeforeTheCommit));
    CleanOptions noRetention = new CleanOptions(false, false, Optional.of(Duration.ZERO));
    assertThatThrownBy(() -> Cleaner.clean(slow, Tasks.IN_THREAD, noRetention))
        .hasMessageContaining("dropped or cleaned");
    assertThat(table.snapshot().version()).isOne();
  }

  @Test
  void aDropDeletesTheOldestEntriesFirstAndItsMarkLast() {
    append(table, ids(0, 1));
    List<String> deleted = new ArrayList<>();
    FaultyStorage.Hook watcher =
        (method, path, real) -> {
          if (method.equals("delete") && path.startsWith("_log/")) {
            deleted.add(path);
          }
          return real.get();
        };
    new Tables().at(new FaultyStorage(table.storage(), watcher)).drop();
    assertThat(deleted)
        .containsExactly(
            "_log/latest",
            "_log/0000000000000000000",
            "_log/0000000000000000001",
            "_log/checkpoints/dropped",
            "_log/dropped");
  }
}
