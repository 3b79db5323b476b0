package io.carbyne.core.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.catalog.TableDrop;
import io.carbyne.core.connect.Warehouse.Entry;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.testing.FaultyStorage;
import io.carbyne.core.testing.SharedTable;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.format.storage.NotCreatedException;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables that are dropped where they lie, as on a storage that cannot move a folder. */
class DroppedTablesTest {
  @TempDir Path folder;

  private Warehouse warehouse() {
    return new Warehouse(LocalStorage.at(folder), LocalStorage::new);
  }

  private DroppedTables through(FaultyStorage.Hook hook) {
    return new DroppedTables(new FaultyStorage(LocalStorage.at(folder), hook), LocalStorage::new);
  }

  private Entry create(String name, String hours) {
    Entry entry = new Entry(warehouse().dropped("default").placeFor(name), false);
    Schema schema = new Schema(List.of(new Field(1, "n", Type.INT, true, Map.of())));
    new Catalog()
        .table(entry.storage())
        .create(TableDefinition.of(schema).withProperty("RETAIN_HOURS", hours));
    warehouse().add("default", name, entry);
    return entry;
  }

  private void createAndDrop(String name, String hours) {
    Storage table = create(name, hours).storage();
    // A folder that holds another file is never moved.
    table.createIfAbsent("notes", new byte[0]);
    new TableDrop(table).drop();
  }

  private List<String> withData() {
    Storage root = LocalStorage.at(folder);
    return root.list("").stream()
        .filter(name -> !root.list(name).equals(List.of("notes")))
        .toList();
  }

  @Test
  void onlyTheTablesWhoseRetentionHasEndedArePurged() {
    createAndDrop("old", "0");
    createAndDrop("young", "1");
    create("live", "0");
    assertThat(warehouse().tables("default")).containsExactly("live");
    assertThat(warehouse().purgeExpired()).map(DroppedTable::name).containsExactly("old");
    assertThat(withData()).containsExactlyInAnyOrder("live", "young");
  }

  @Test
  void aPurgeSparesATableThatWasUndroppedAfterItLooked() {
    createAndDrop("t", "0");
    DroppedTables dropped = warehouse().dropped("default");
    List<DroppedTable> seen = dropped.list();
    dropped.undrop(seen.get(0), entry -> {});
    assertThat(dropped.purgeExpired(seen)).isEmpty();
    assertThat(new Catalog().open(warehouse(), "default", "t")).isPresent();
  }

  @Test
  void anInterruptedPurgeNeitherBlocksTheNameNorLetsAnUndropThrough() {
    for (String lastCall : List.of("createIfAbsent _log/dropped", "delete _log/dropped")) {
      createAndDrop("t", "0");
      DroppedTables failing =
          through(
              (method, path, real) -> {
                if (lastCall.equals(method + " " + path)) {
                  throw FaultyStorage.failure();
                }
                return real.get();
              });
      assertThat(failing.purgeExpired()).isEmpty();
      DroppedTables dropped = warehouse().dropped("default");
      assertThat(dropped.purgeExpired()).as("while the first purge may still run").isEmpty();
      assertThatThrownBy(() -> dropped.undrop(dropped.require("t", Optional.empty()), entry -> {}))
          .hasMessageContaining("is being");
      Entry next = create("t", "0");
      assertThat(warehouse().find("default", "t")).contains(next);
      dropped.named("t").forEach(dropped::purge);
      DroppedTables.purgeLive(next.storage());
      warehouse().remove("default", "t", next);
      assertThat(withData()).isEmpty();
    }
  }

  @Test
  void aFullDiskRefusesADropButNotAPurge() {
    createAndDrop("old", "0");
    Storage live = create("live", "1").storage();
    FaultyStorage.Hook full =
        (method, path, real) -> {
          if (method.equals("createIfAbsent") && !path.endsWith("dropped")) {
            throw NotCreatedException.failure(
                path, new IOException("No space left on device"), "Make room.");
          }
          return real.get();
        };
    Entry entry = new Entry(new FaultyStorage(live, full), false);
    assertThatThrownBy(() -> through(full).drop("live", entry, () -> {}))
        .hasMessageContaining("PURGE");
    assertThat(warehouse().tables("default")).containsExactly("live");
    assertThat(through(full).purgeExpired()).hasSize(1);
    DroppedTables.purgeLive(entry.storage());
    assertThat(withData()).isEmpty();
  }

  @Test
  void aCachedNameDoesNotLeadToAnExternalTableInTheSameFolder() {
    Catalog catalog = new Catalog();
    Storage place = create("t", "1").storage();
    assertThat(catalog.open(warehouse(), "default", "t")).isPresent();
    DroppedTables.purgeLive(place);
    create("t", "1");
    warehouse().claim(new Entry(place, true));
    assertThat(catalog.open(warehouse(), "default", "t")).isEmpty();
  }

  @Test
  void aStoredWarehouseStillGivesItsDroppedTables() {
    SharedTable.copy(Path.of("src/test/fixtures/dropped"), folder.resolve("stored"));
    Warehouse stored = new Warehouse(LocalStorage.at(folder.resolve("stored")), LocalStorage::new);
    assertThat(stored.tables("default")).containsExactly("stayed");
    assertThat(Warehouse.isInOtherFolder(stored.find("default", "stayed").orElseThrow())).isTrue();
    DroppedTables dropped = stored.dropped("default");
    assertThat(dropped.list())
        .map(DroppedTable::name)
        .containsExactly("moved", "outside", "stayed");
    for (String name : List.of("moved", "outside")) {
      dropped.undrop(
          dropped.require(name, Optional.empty()), entry -> stored.add("default", name, entry));
    }
    assertThat(new Catalog().open(stored, "default", "moved").orElseThrow().snapshot().version())
        .isEqualTo(2);
    assertThat(stored.find("default", "outside"))
        .contains(new Entry(new LocalStorage("/data/outside"), true));
  }

  @Test
  void aSlowPurgeDoesNotTakeTheNameOfTheNextTable() {
    createAndDrop("t", "1");
    Entry purged = create("t", "1");
    DroppedTables.purgeLive(purged.storage());
    Entry next = create("t", "1");
    warehouse().remove("default", "t", purged);
    assertThat(warehouse().find("default", "t")).contains(next);
  }

  @Test
  void aPurgeDoesNotMoveATableThatWasUndroppedAfterItLooked() {
    new TableDrop(create("t", "0").storage()).drop();
    DroppedTables dropped = warehouse().dropped("default");
    List<DroppedTable> seen = dropped.list();
    dropped.undrop(seen.get(0), entry -> {});

    assertThat(dropped.purgeExpired(seen)).isEmpty();
    assertThat(warehouse().tables("default")).containsExactly("t");
  }

  @Test
  void finishingAPurgeSparesTheNextTableInTheFolder() {
    Storage place = create("t", "0").storage();
    new TableDrop(place).drop();
    place.createIfAbsent("_log/dropped", new byte[0]);
    DroppedTables dropped = warehouse().dropped("default");
    List<DroppedTable> seen = dropped.list();
    assertThat(dropped.purgeExpired()).hasSize(1);
    assertThat(create("t", "1").storage()).isEqualTo(place);

    assertThat(dropped.purgeExpired(seen)).isEmpty();
    assertThat(warehouse().tables("default")).containsExactly("t");
  }

  @Test
  void aTableThatWasDroppedByThePathOfItsOtherFolderComesBackByName() {
    createAndDrop("t", "1");
    Entry other = create("t", "1");
    DroppedTables dropped = warehouse().dropped("default");
    dropped.purge(dropped.require("t", Optional.empty()));
    dropped.drop(Warehouse.folderName(other), other, () -> {});

    dropped.undrop(
        dropped.require("t", Optional.empty()), entry -> warehouse().add("default", "t", entry));
    assertThat(warehouse().tables("default")).containsExactly("t");
    assertThat(dropped.list()).isEmpty();
  }
}
