package io.carbyne.spark.table;

import io.carbyne.format.storage.LocalStorage;
import io.carbyne.format.storage.Storage;
import io.carbyne.hadoop.HadoopStorage;
import io.carbyne.spark.catalyst.shim.Sessions;
import java.net.URI;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/** Opens storage for the paths that Spark and its users give. */
public final class Locations {
  private static final String LOCAL = "file";

  private Locations() {}

  /** Opens a user's path. A path with no scheme is on Hadoop's default file system. */
  public static Storage resolve(String path) {
    Configuration hadoop = SparkSession.active().sparkContext().hadoopConfiguration();
    Path given = new Path(path);
    return open(
        given.toUri().getScheme() != null || isLocal(FileSystem.getDefaultUri(hadoop))
            ? path
            : HadoopStorage.at(given, hadoop).location());
  }

  /** Opens a {@link Storage#location}, or a path that has its scheme. */
  public static Storage open(String location) {
    return open(new Path(location), () -> Sessions.hadoopSettings(SparkSession.active()));
  }

  /**
   * Opens a path. Hadoop's settings are supplied lazily, since they are slow to gather and a local
   * folder needs none.
   */
  public static Storage open(Path path, Supplier<Configuration> hadoop) {
    return isLocal(path.toUri())
        ? LocalStorage.at(java.nio.file.Path.of(path.toUri().getPath()))
        : HadoopStorage.at(path, hadoop.get());
  }

  /** Whether tables can be written at a path that has its scheme. */
  public static boolean isSupported(String location) {
    Path path = new Path(location);
    return isLocal(path.toUri())
        || HadoopStorage.commitsOn(path, Sessions.hadoopSettings(SparkSession.active()));
  }

  public static URI uri(Storage storage) {
    return storage instanceof LocalStorage
        ? new Path(LOCAL, null, storage.location()).toUri()
        : new Path(storage.location()).toUri();
  }

  private static boolean isLocal(URI uri) {
    return uri.getScheme() == null || uri.getScheme().equalsIgnoreCase(LOCAL);
  }
}
