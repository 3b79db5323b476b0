package io.carbyne.api;

import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;

/**
 * Reads and writes tables in this process, with no engine. It needs {@code carbyne-sdk} on the
 * class path.
 *
 * <pre>{@code
 * CarbyneTable calls = Carbyne.create().openTable("/data/calls");
 * calls.scan().select("caller").where(Where.greater("seconds", 60)).forEach(System.out::println);
 * }</pre>
 *
 * <p>It holds the caches that make look-ups fast, so keep one for the life of the process. Any
 * number of threads may share it, and it needs no closing. A location is a local path or, with
 * {@code carbyne-hadoop} and Hadoop's client on the class path, one on {@code hdfs:} or {@code
 * s3a:}. Failures are {@link TableException}s.
 *
 * <p>Later releases may add methods to this and to the interfaces that it leads to, so do not
 * implement them.
 */
public interface Carbyne {
  /** A new instance, with empty caches. */
  static Carbyne create() {
    return create(Map.of());
  }

  /**
   * A new instance that uses these Hadoop settings, such as {@code fs.s3a.endpoint}, for remote
   * locations.
   */
  static Carbyne create(Map<String, String> storageSettings) {
    return ServiceLoader.load(Internal.Provider.class, Carbyne.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () ->
                new TableException(
                    TableException.Reason.UNSUPPORTED,
                    "The SDK's implementation is missing. Add io.carbyne:carbyne-sdk to the class path.",
                    null))
        .create(Map.copyOf(storageSettings));
  }

  /** Creates an empty table, in a folder that holds none. */
  CarbyneTable createTable(String location, TableSpec spec);

  /** The table in a folder, whichever engine made it. */
  CarbyneTable openTable(String location);

  /**
   * Drops the table in a folder, and keeps its data for its retention. It also deletes the tables
   * that were dropped there earlier, if their retention has ended.
   */
  default void dropTable(String location) {
    throw unsupported("dropTable");
  }

  /**
   * Brings back the table that was last dropped from a folder, which must hold no other table now.
   */
  default CarbyneTable undropTable(String location) {
    throw unsupported("undropTable");
  }

  /**
   * Deletes the table in a folder at once, even a damaged one. If there is none, it deletes all the
   * tables that were dropped from that folder.
   */
  default void purgeTable(String location) {
    throw unsupported("purgeTable");
  }

  /**
   * Starts to write a standalone data file, which belongs to no table. No file may exist at the
   * location. The file cannot be read until the writer is committed.
   */
  RowWriter writeFile(String location, List<Column> columns);

  /**
   * The rows of one data file. For a table's file these include deleted rows, under the columns
   * that it was written with.
   */
  Scan scanFile(String location);

  /**
   * Compacts, indexes and cleans every table of a warehouse, or the one table in a folder, as far
   * as that is due. It runs in the calling thread, and is safe beside writers and other calls. A
   * table's failure is in its report, and does not stop the others.
   */
  default List<MaintenanceReport> maintain(String location) {
    throw unsupported("maintain");
  }

  private static TableException unsupported(String method) {
    return new TableException(
        TableException.Reason.UNSUPPORTED,
        "This implementation has no " + method + ". Upgrade io.carbyne:carbyne-sdk.",
        null);
  }
}
