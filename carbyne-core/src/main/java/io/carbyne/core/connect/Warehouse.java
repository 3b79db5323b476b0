package io.carbyne.core.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.core.catalog.TableDrop;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.Storage;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A folder that is a catalog. It holds the default database's tables, and a folder {@code <db>.db}
 * for each other database. An external table has a link file in place of its folder. So has a
 * managed table whose own folder holds a {@linkplain DroppedTables dropped table}, and its link
 * holds only the name of another folder beside that.
 */
public final class Warehouse {
  public static final String DEFAULT_DATABASE = "default";

  private static final String DATABASE_SUFFIX = ".db";
  private static final String LINK_SUFFIX = ".link";

  /**
   * A marker file that is empty, or holds the location of a database stored elsewhere. It is needed
   * because some storages have no empty folders.
   */
  private static final String DATABASE_FILE = "_database";

  /**
   * A marker file in an external table's folder, so that the table is not mistaken for a managed
   * one.
   */
  private static final String EXTERNAL_FILE = "_external";

  private static final Pattern NAME = Pattern.compile("[a-zA-Z0-9_]{1,200}");

  private final Storage root;
  private final Function<String, Storage> storages;

  /**
   * Where a table is.
   *
   * @param external whether its files stay when it is dropped
   */
  public record Entry(Storage storage, boolean external) {}

  /** The function opens a {@link Storage#location}. */
  public Warehouse(Storage root, Function<String, Storage> storages) {
    this.root = root;
    this.storages = storages;
  }

  String location() {
    return root.location();
  }

  /** Opens a location, with the warehouse's own settings if it lies inside. */
  Storage storageAt(String location) {
    String inside = root.location() + "/";
    return location.startsWith(inside)
        ? root.child(location.substring(inside.length()))
        : storages.apply(location);
  }

  static boolean isName(String name) {
    return NAME.matcher(name).matches();
  }

  public List<String> databases() {
    Stream<String> named =
        root.list("").stream()
            .filter(name -> name.endsWith(DATABASE_SUFFIX))
            .map(name -> withoutSuffix(name, DATABASE_SUFFIX))
            .filter(this::hasDatabase);
    return Stream.concat(Stream.of(DEFAULT_DATABASE), named).distinct().sorted().toList();
  }

  public boolean hasDatabase(String name) {
    return name.equalsIgnoreCase(DEFAULT_DATABASE)
        || (NAME.matcher(name).matches() && !links(name).list("").isEmpty());
  }

  /** The folder of a database's tables. */
  public Storage place(String database) {
    Storage links = links(database);
    return hasDatabaseFile(database) ? recordedPlace(links) : links;
  }

  private boolean hasDatabaseFile(String database) {
    return !database.equalsIgnoreCase(DEFAULT_DATABASE) && links(database).exists(DATABASE_FILE);
  }

  public DroppedTables dropped(String database) {
    return new DroppedTables(place(database), storages);
  }

  /** Deletes the dropped tables of every database whose retention has ended, and returns them. */
  public List<DroppedTable> purgeExpired() {
    return databases().stream()
        .flatMap(database -> dropped(database).purgeExpired().stream())
        .toList();
  }

  private Storage recordedPlace(Storage links) {
    String location = new String(links.read(DATABASE_FILE), UTF_8);
    return location.isEmpty() ? links : storages.apply(location);
  }

  public void createDatabase(String name, Storage place) {
    String location = place.equals(links(name)) ? "" : place.location();
    links(name).createIfAbsent(DATABASE_FILE, location.getBytes(UTF_8));
  }

  /** Forgets a database whose tables have been dropped. Files that are not ours stay. */
  public void dropDatabase(String name) {
    if (name.equalsIgnoreCase(DEFAULT_DATABASE)) {
      throw CarbyneException.invalid("The default database cannot be dropped. Drop its tables.");
    }
    links(name).delete(DATABASE_FILE);
    links(name).deleteIfEmpty();
  }

  /** What a database's folder holds, besides a warehouse's own files. */
  public static List<String> contents(Storage database) {
    return database.list("").stream()
        .filter(name -> !name.equals(DATABASE_FILE) && !name.endsWith(LINK_SUFFIX))
        .sorted()
        .toList();
  }

  public List<String> tables(String database) {
    return Stream.of(links(database), place(database))
        .distinct()
        .flatMap(folder -> folder.list("").stream())
        .map(name -> withoutSuffix(name, LINK_SUFFIX))
        .distinct()
        .filter(name -> isListed(database, name))
        .sorted()
        .toList();
  }

  private boolean isListed(String database, String table) {
    try {
      return find(database, table).isPresent();
    } catch (CarbyneException e) {
      // A query on this table will report the error, which must not stop the others from being
      // listed.
      return true;
    }
  }

  public Optional<Entry> find(String database, String table) {
    return locate(database, table)
        .flatMap(
            entry ->
                entry.external || isLive(entry)
                    ? Optional.of(entry)
                    : behindStaleLink(database, table, entry));
  }

  /**
   * A drop that is interrupted after its commit leaves a link, which must not hide the name's own
   * folder.
   */
  private Optional<Entry> behindStaleLink(String database, String table, Entry linked) {
    return isInOtherFolder(linked)
        ? ownFolder(defaultPlace(database, table)).filter(Warehouse::isLive)
        : Optional.empty();
  }

  private static boolean isLive(Entry entry) {
    return new TableDrop(entry.storage).isLive();
  }

  /** Where the table of a name would be. This does not read its log. */
  Optional<Entry> locate(String database, String table) {
    if (!isName(database) || !isName(table)) {
      return Optional.empty();
    }
    Storage links = links(database);
    Storage usual = links.child(fileName(table));
    List<Boolean> named =
        links.inParallel(
            List.of(
                () -> links.exists(link(table)),
                () -> hasDatabaseFile(database),
                () -> usual.exists(EXTERNAL_FILE)));
    Supplier<Storage> place = () -> named.get(1) ? recordedPlace(links) : links;
    Optional<String> target = named.get(0) ? readLink(database, table) : Optional.empty();
    if (target.isEmpty()) {
      Storage own = place.get().child(fileName(table));
      return own.equals(usual)
          ? Optional.of(new Entry(own, false)).filter(entry -> !named.get(2))
          : ownFolder(own);
    }
    return Optional.of(
        DroppedNames.isOtherFolder(target.get())
            ? new Entry(place.get().child(target.get()), false)
            : new Entry(storages.apply(target.get()), true));
  }

  private static Optional<Entry> ownFolder(Storage folder) {
    return folder.exists(EXTERNAL_FILE) ? Optional.empty() : Optional.of(new Entry(folder, false));
  }

  private Optional<String> readLink(String database, String table) {
    try {
      return Optional.of(new String(links(database).read(link(table)), UTF_8));
    } catch (CarbyneException e) {
      if (e.code() != ErrorCode.NOT_FOUND) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** Whether a managed table lies in another folder than the one of its name. */
  public static boolean isInOtherFolder(Entry entry) {
    return !entry.external && DroppedNames.isOtherFolder(folderName(entry));
  }

  /** The last part of a table's location. */
  public static String folderName(Entry entry) {
    String location = entry.storage.location();
    return location.substring(location.lastIndexOf('/') + 1);
  }

  public Storage defaultPlace(String database, String table) {
    return place(database).child(fileName(table));
  }

  /**
   * Records whether a newly created table is managed, so that the warehouse may find and drop it.
   */
  public void claim(Entry entry) {
    String location = entry.storage.location();
    if (!entry.external) {
      entry.storage.delete(EXTERNAL_FILE);
    } else if (databases().stream()
        .anyMatch(db -> location.startsWith(place(db).location() + "/"))) {
      entry.storage.createIfAbsent(EXTERNAL_FILE, new byte[0]);
    }
  }

  /** Registers a table's name. A managed table in the folder of its name needs no link. */
  public void add(String database, String table, Entry entry) {
    removeStaleLink(database, table);
    if (!entry.external && !isInOtherFolder(entry)) {
      return;
    }
    String target = entry.external ? entry.storage.location() : folderName(entry);
    // An existing link to the same location may be from this very call, if the storage's reply was
    // lost.
    if (!links(database).createIfAbsent(link(table), target.getBytes(UTF_8))
        && !readLink(database, table).equals(Optional.of(target))) {
      throw taken(database, table);
    }
  }

  private void removeStaleLink(String database, String table) {
    locate(database, table)
        .filter(linked -> isInOtherFolder(linked) && !isLive(linked))
        .ifPresent(stale -> remove(database, table, stale));
  }

  /**
   * Removes a name's link, unless the name has gone to another table since that one was dropped.
   */
  public void remove(String database, String table, Entry entry) {
    if (locate(database, table).equals(Optional.of(entry))) {
      links(database).delete(link(table));
    }
  }

  public void rename(String database, String table, String newDatabase, String newTable) {
    Entry entry = find(database, table).orElseThrow();
    if (entry.external) {
      add(newDatabase, newTable, entry);
      remove(database, table, entry);
    } else if (!dropped(newDatabase).vacate(fileName(newTable))
        || place(newDatabase).exists(fileName(newTable))) {
      throw taken(newDatabase, newTable);
    } else {
      entry.storage.moveTo(defaultPlace(newDatabase, newTable));
      remove(database, table, entry);
    }
  }

  private CarbyneException taken(String database, String table) {
    return new CarbyneException(
        ErrorCode.ALREADY_EXISTS,
        "%s is taken. Choose another name.".formatted(defaultPlace(database, table).location()));
  }

  /** The database's folder in the warehouse, wherever its tables are. */
  private Storage links(String database) {
    return database.equalsIgnoreCase(DEFAULT_DATABASE)
        ? root
        : root.child(fileName(database) + DATABASE_SUFFIX);
  }

  private static String link(String table) {
    return fileName(table) + LINK_SUFFIX;
  }

  /** The form of a name in a folder. Refuses a name that cannot be one. */
  public static String fileName(String name) {
    if (!NAME.matcher(name).matches()) {
      throw CarbyneException.invalid(
          "'%s' cannot name a table or a database. Use up to 200 ASCII letters, digits and _.",
          name);
    }
    return name.toLowerCase(Locale.ROOT);
  }

  private static String withoutSuffix(String name, String suffix) {
    return name.endsWith(suffix) ? name.substring(0, name.length() - suffix.length()) : name;
  }
}
