package io.carbyne.cli.files;

import static io.carbyne.cli.testing.Outcome.ofCarbyne;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.carbyne.core.connect.Catalog;
import io.carbyne.core.connect.DroppedTables;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.connect.Warehouse;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MaintainCommandTest {
  @TempDir Path warehouse;

  private Towns towns;

  @BeforeEach
  void load() {
    towns = new Towns(warehouse);
    appendEight();
  }

  private void appendEight() {
    LongStream.range(0, 8).forEach(id -> towns.append(List.of(List.of(id, Value.of("Rome")))));
  }

  @Test
  void itSaysWhatItDidToEachTable() {

    TableHandle dropped = new Catalog().table(LocalStorage.at(warehouse.resolve("old")));
    dropped.create(
        TableDefinition.of(Schema.of(Field.of(1, "id", Type.INT)))
            .withProperty("RETAIN_HOURS", "0.000001"));
    new DroppedTables(LocalStorage.at(warehouse), location -> LocalStorage.at(Path.of(location)))
        .drop("old", new Warehouse.Entry(dropped.storage(), false), () -> {});

    assertThat(ofCarbyne("maintain", warehouse).results().lines())
        .containsExactly(
            "default.old: purged, since its retention after the drop has ended",
            "default.towns: compacted 10 files");
    assertThat(ofCarbyne("maintain", warehouse.resolve("towns")).results())
        .contains("towns: nothing to do");
  }

  @Test
  void mistakesAreNamed() throws IOException {
    Files.writeString(warehouse.resolve("towns/_log/0000000000000000010"), "damage");

    ofCarbyne("maintain", warehouse).assertFailsWith("default.towns");
    ofCarbyne("maintain", warehouse.resolve("missing"), "--every", "1s")
        .assertFailsWith("There is nothing at");
    assertThat(ofCarbyne("maintain", warehouse, "--every", "10").err()).contains("as in 30s");
  }

  @Test
  void withAPauseItGoesOn() throws InterruptedException {
    TableHandle table = new Catalog().table(LocalStorage.at(towns.folder));
    Thread command = new Thread(() -> ofCarbyne("maintain", warehouse, "--every", "1s"));
    command.start();
    try {
      await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> table.snapshot().liveSegments().size() == 1);
      appendEight();
      await().atMost(Duration.ofMinutes(2)).until(() -> table.snapshot().liveSegments().size() < 8);
    } finally {
      command.interrupt();
      command.join();
    }
    assertThat(ofCarbyne("cat", towns.folder, "--format", "csv").results().lines()).hasSize(1 + 19);
  }
}
