package io.carbyne.core.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.core.log.LogReader;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.Storage;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A folder that is a catalog. It holds the default database's tables, and a folder {@code <db>.db}
 * for each other database. An external table has a link file in place of its folder.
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
    return links.exists(DATABASE_FILE) ? recordedPlace(links) : links;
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
    if (!NAME.matcher(database).matches() || !NAME.matcher(table).matches()) {
      return Optional.empty();
    }
    Storage links = links(database);
    List<Boolean> named =
        links.inParallel(
            List.of(() -> links.exists(link(table)), () -> links.exists(DATABASE_FILE)));
    if (named.get(0)) {
      return Optional.of(
          new Entry(storages.apply(new String(links.read(link(table)), UTF_8)), true));
    }
    Storage place = (named.get(1) ? recordedPlace(links) : links).child(fileName(table));
    List<Boolean> ours =
        place.inParallel(List.of(new LogReader(place)::exists, () -> !place.exists(EXTERNAL_FILE)));
    return ours.contains(false) ? Optional.empty() : Optional.of(new Entry(place, false));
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

  /** Registers a table's name. A managed table needs no link, since its folder gives its name. */
  public void add(String database, String table, Entry entry) {
    byte[] location = entry.storage.location().getBytes(UTF_8);
    // An existing link to the same location may be from this very call, if the storage's reply was
    // lost.
    if (entry.external
        && !links(database).createIfAbsent(link(table), location)
        && !Arrays.equals(links(database).read(link(table)), location)) {
      throw taken(database, table);
    }
  }

  public void remove(String database, String table) {
    links(database).delete(link(table));
  }

  public void rename(String database, String table, String newDatabase, String newTable) {
    Entry entry = find(database, table).orElseThrow();
    if (entry.external) {
      add(newDatabase, newTable, entry);
      remove(database, table);
    } else if (place(newDatabase).exists(fileName(newTable))) {
      throw taken(newDatabase, newTable);
    } else {
      entry.storage.moveTo(defaultPlace(newDatabase, newTable));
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

  private static String fileName(String name) {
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
