package io.carbyne.core.txn;

import static io.carbyne.core.testing.TestTables.*;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.maintain.Compactor;
import io.carbyne.core.maintain.Verifier;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.testing.FaultyStorage;
import io.carbyne.core.testing.LocalTasks;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.storage.NotCreatedException;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FullDiskTest {
  private static final Tasks TASKS = new LocalTasks(2, false);

  @TempDir Path folder;

  /** Real files, whose writes fail once some bytes have been taken. */
  private static Table withRoom(Table table, long bytes) {
    AtomicLong room = new AtomicLong(bytes);
    IOException full = new IOException("No space left on device");
    return new Tables()
        .at(
            new FaultyStorage(
                table.storage(),
                (method, path, real) -> {
                  if (method.equals("createIfAbsent") && room.addAndGet(-300) < 0) {
                    throw NotCreatedException.failure(path, full, "Make room.");
                  }
                  return !method.equals("create")
                      ? real.get()
                      : new FilterOutputStream((OutputStream) real.get()) {
                        @Override
                        public void write(int value) throws IOException {
                          if (room.decrementAndGet() < 0) {
                            throw new IOException(full.getMessage());
                          }
                          out.write(value);
                        }
                      };
                }));
  }

  private static void run(String statement, Table table) {
    switch (statement) {
      case "load" -> append(table, ids(0, 50));
      case "delete" ->
          Transaction.run(
              table,
              table.snapshot(),
              transaction ->
                  new RowChange(transaction, RowChange.Kind.DELETE)
                      .deleteWhere(between(40, 60), TASKS));
      case "compact" -> new Compactor(table, TASKS, Map.of()).major();
      default -> throw new IllegalArgumentException(statement);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"load", "delete", "compact"})
  void whereverTheDiskFillsTheStatementFailsAndLeavesNothing(String statement) {
    Table table = create(folder, TableDefinition.of(IDS));
    append(table, ids(0, 50));
    append(table, ids(50, 100));
    List<Path> before = files(table);
    int failures = 0;
    for (int room = 0; table.snapshot().version() == 2; room += 23) {
      try {
        run(statement, withRoom(table, room));
      } catch (CarbyneException e) {
        failures++;
        assertThat(e).hasMessageContaining("No space left");
        assertThat(files(table)).isEqualTo(before);
        assertThat(rows(table)).isEqualTo(ids(0, 100));
      }
    }
    assertThat(failures).isGreaterThan(10);
    assertThat(Verifier.verify(table).problems()).isEmpty();
  }
}
