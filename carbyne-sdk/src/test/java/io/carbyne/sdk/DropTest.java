package io.carbyne.sdk;

import static io.carbyne.api.ColumnType.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.api.Carbyne;
import io.carbyne.api.CarbyneTable;
import io.carbyne.api.Column;
import io.carbyne.api.RowWriter;
import io.carbyne.api.TableException;
import io.carbyne.api.TableException.Reason;
import io.carbyne.api.TableSpec;
import io.carbyne.sdk.testing.Cells;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DropTest {
  private final Carbyne carbyne = Carbyne.create();
  @TempDir Path folder;

  private String location() {
    return folder.resolve("calls.v2").toString();
  }

  private CarbyneTable createWith(int id) {
    CarbyneTable table = carbyne.createTable(location(), TableSpec.of(Column.of("id", INT)));
    try (RowWriter writer = table.append()) {
      writer.write(id);
      writer.commit();
    }
    return table;
  }

  @Test
  void aDroppedTableOutlivesTheNextOneInItsFolder() {
    CarbyneTable first = createWith(1);
    carbyne.dropTable(location());
    assertFails(() -> first.scan().count(), Reason.NOT_FOUND, location());
    createWith(2);
    assertFails(() -> carbyne.undropTable(location()), Reason.ALREADY_EXISTS, "purge");
    carbyne.purgeTable(location());
    assertThat(Cells.ids(carbyne.undropTable(location()).scan())).containsExactly(1);
    carbyne.dropTable(location());
    carbyne.purgeTable(location());
    assertThat(folder).isEmptyDirectory();
    assertFails(() -> carbyne.undropTable(location()), Reason.NOT_FOUND, "no dropped table");
  }

  @Test
  void otherFilesInTheFolderAreNeitherMovedNorDeleted() throws IOException {
    createWith(1);
    Path notes = Files.writeString(Path.of(location(), "notes.txt"), "mine");
    carbyne.dropTable(location());
    assertFails(() -> carbyne.openTable(location()).scan().count(), Reason.NOT_FOUND, "dropped");
    assertFails(() -> createWith(2), Reason.ALREADY_EXISTS, "dropped table");
    assertThat(Cells.ids(carbyne.undropTable(location()).scan())).containsExactly(1);
    carbyne.purgeTable(location());
    assertThat(Path.of(location()).toFile().list()).containsExactly(notes.getFileName().toString());
  }

  @Test
  void aFolderWithADateAfterItsNameIsAnotherTable() throws IOException {
    createWith(1);
    String dated = Files.move(Path.of(location()), Path.of(location() + ".20240101")).toString();
    carbyne.dropTable(dated);
    assertFails(() -> carbyne.undropTable(location()), Reason.NOT_FOUND, "no dropped table");
    assertFails(() -> carbyne.purgeTable(location()), Reason.NOT_FOUND, "no Carbyne table");
    assertThat(Cells.ids(carbyne.undropTable(dated).scan())).containsExactly(1);
  }

  private static void assertFails(Runnable call, Reason reason, String words) {
    assertThatThrownBy(call::run)
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(
            TableException.class, e -> assertThat(e.reason()).isEqualTo(reason));
  }
}
