package io.carbyne.spark.catalog;

import io.carbyne.core.connect.Catalog;
import io.carbyne.core.connect.Warehouse;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.storage.Storage;
import io.carbyne.spark.table.Locations;
import java.util.List;
import java.util.Set;

/**
 * Checks a DROP DATABASE. Spark deletes the database's entire folder, including files that it does
 * not know about.
 */
public final class DatabaseGuard {
  private DatabaseGuard() {}

  /**
   * Refuses a drop that would also delete other tables or, without CASCADE, any other files.
   *
   * @param owned the names of the folders of its own tables, live and dropped
   */
  public static void check(String database, String location, Set<String> owned, boolean cascade) {
    if (!Locations.isSupported(location)) {
      return;
    }
    Storage folder = Locations.open(location);

    Catalog catalog = new Catalog();
    List<String> others =
        Warehouse.contents(folder).stream()
            .filter(name -> !owned.contains(name))
            .filter(name -> !cascade || catalog.table(folder.child(name)).exists())
            .toList();
    if (!others.isEmpty()) {
      throw CarbyneException.invalid(
          "Dropping the database %s would delete %s in %s, which it does not own. Move that away first%s.",
          database, others.get(0), folder.location(), cascade ? "" : ", or add CASCADE");
    }
  }
}
