package io.carbyne.spark.catalog;

import io.carbyne.core.connect.Catalog;
import io.carbyne.core.connect.Warehouse;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.storage.Storage;
import io.carbyne.spark.table.Locations;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.connector.catalog.Identifier;

/**
 * Checks a DROP DATABASE. Spark deletes the database's entire folder, including files that it does
 * not know about.
 */
public final class DatabaseGuard {
  private DatabaseGuard() {}

  /** Refuses a drop that would also delete other tables or, without CASCADE, any other files. */
  public static void check(String database, String location, Identifier[] tables, boolean cascade) {
    if (!Locations.isSupported(location) || (!cascade && tables.length > 0)) {
      return;
    }
    Storage folder = Locations.open(location);
    Set<String> dropped = Arrays.stream(tables).map(Identifier::name).collect(Collectors.toSet());
    Catalog catalog = new Catalog();
    List<String> others =
        Warehouse.contents(folder).stream()
            .filter(name -> !dropped.contains(name))
            .filter(name -> !cascade || catalog.table(folder.child(name)).exists())
            .toList();
    if (!others.isEmpty()) {
      throw CarbyneException.invalid(
          "Dropping the database %s would delete %s in %s, which it does not own. Move that away first%s.",
          database, others.get(0), folder.location(), cascade ? "" : ", or add CASCADE");
    }
  }
}
