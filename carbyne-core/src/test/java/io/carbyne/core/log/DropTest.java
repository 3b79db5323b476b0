package io.carbyne.core.log;

import static io.carbyne.core.testing.TestTables.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.testing.FaultyStorage;
import io.carbyne.core.txn.Load;
import io.carbyne.core.txn.Segments;
import io.carbyne.core.txn.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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
    // Two folders of data, three entries and the mark.
    for (int deletes = 0; deletes < 6; deletes++) {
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
}
