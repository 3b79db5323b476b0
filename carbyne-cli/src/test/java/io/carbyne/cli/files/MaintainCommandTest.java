package io.carbyne.cli.files;

import static io.carbyne.cli.testing.Outcome.ofCarbyne;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.carbyne.core.connect.DroppedTables;
import io.carbyne.core.connect.Warehouse;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.testing.TestTables;
import io.carbyne.core.txn.Table;
import io.carbyne.format.storage.LocalStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MaintainCommandTest {
  @TempDir Path warehouse;

  private Table withLoads(String name) {
    Table table = TestTables.open(warehouse.resolve(name));
    table.create(TableDefinition.of(TestTables.IDS));
    appendEight(table);
    return table;
  }

  private static void appendEight(Table table) {
    LongStream.range(0, 8).forEach(id -> TestTables.append(table, TestTables.ids(id, id + 1)));
  }

  @Test
  void itSaysWhatItDidToEachTable() {
    withLoads("calls");
    Table dropped = TestTables.open(warehouse.resolve("old"));
    dropped.create(TableDefinition.of(TestTables.IDS).withProperty("RETAIN_HOURS", "0.000001"));
    new DroppedTables(LocalStorage.at(warehouse), location -> LocalStorage.at(Path.of(location)))
        .drop("old", new Warehouse.Entry(dropped.storage(), false), () -> {});

    assertThat(ofCarbyne("maintain", warehouse).results().lines())
        .containsExactly(
            "default.old: purged, since its retention after the drop has ended",
            "default.calls: compacted 8 files");
    assertThat(ofCarbyne("maintain", warehouse.resolve("calls")).results())
        .contains("calls: nothing to do");
  }

  @Test
  void mistakesAreNamed() throws IOException {
    withLoads("calls");
    Files.writeString(warehouse.resolve("calls/_log/0000000000000000008"), "damage");

    ofCarbyne("maintain", warehouse).assertFailsWith("default.calls");
    ofCarbyne("maintain", warehouse.resolve("missing"), "--every", "1s")
        .assertFailsWith("There is nothing at");
    assertThat(ofCarbyne("maintain", warehouse, "--every", "10").err()).contains("as in 30s");
  }

  @Test
  void withAPauseItGoesOn() throws InterruptedException {
    Table table = withLoads("calls");
    Thread command = new Thread(() -> ofCarbyne("maintain", warehouse, "--every", "1s"));
    command.start();
    try {
      await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> table.snapshot().liveSegments().size() == 1);
      appendEight(table);
      await().atMost(Duration.ofMinutes(2)).until(() -> table.snapshot().liveSegments().size() < 8);
    } finally {
      command.interrupt();
      command.join();
    }
    assertThat(TestTables.rows(table)).hasSize(16);
  }
}
