package io.carbyne.cli.files;

import io.carbyne.core.connect.TableHandle;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.format.storage.Storage;
import io.carbyne.hadoop.HadoopStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command's path argument, which is local or on a Hadoop file system. */
public final class Place {
  @Parameters(paramLabel = "PATH", description = "A local path, or one on hdfs:// or s3a://.")
  String path = "";

  @Option(
      names = "--conf",
      paramLabel = "K=V",
      description = "A Hadoop setting, such as fs.s3a.endpoint.")
  Map<String, String> settings = new LinkedHashMap<>();

  /** A file, as its folder and its name in that folder. */
  record InFolder(Storage folder, String name) {}

  /** Opens the table in this folder, and fails if there is none. */
  public TableHandle asTable() {
    return TableSource.existing(this);
  }

  Storage asFolder() {
    return folderAt(path);
  }

  /** Opens any location with the command's settings. */
  Storage folderAt(String location) {
    return LocalStorage.pathOf(location)
        .<Storage>map(LocalStorage::at)
        .orElseGet(() -> remote(new org.apache.hadoop.fs.Path(location)));
  }

  /** Returns the file that the path names, or nothing if the path names a folder. */
  Optional<InFolder> asFile() throws IOException {
    if (isRemote()) {
      return remoteFile();
    } else if (!Files.exists(local())) {
      throw missing();
    }
    Path real = local().toRealPath();
    return Files.isDirectory(real)
        ? Optional.empty()
        : Optional.of(
            new InFolder(LocalStorage.at(real.resolve("..")), real.getFileName().toString()));
  }

  private Optional<InFolder> remoteFile() {
    var file = new org.apache.hadoop.fs.Path(path);
    if (file.isRoot() || !asFolder().list("").isEmpty()) {
      return Optional.empty();
    }
    Storage folder = remote(file.getParent());
    if (!folder.exists(file.getName())) {
      throw missing();
    }
    return Optional.of(new InFolder(folder, file.getName()));
  }

  private boolean isRemote() {
    return LocalStorage.pathOf(path).isEmpty();
  }

  private Path local() {
    return LocalStorage.pathOf(path).orElseThrow();
  }

  private Storage remote(org.apache.hadoop.fs.Path folder) {
    Configuration hadoop = new Configuration();
    // The prefix spark.hadoop. is accepted too, as in carbyne sql.
    settings.forEach((key, value) -> hadoop.set(key.replaceFirst("^spark\\.hadoop\\.", ""), value));
    return HadoopStorage.at(folder, hadoop);
  }

  private CarbyneException missing() {
    return new CarbyneException(
        ErrorCode.NOT_FOUND,
        "%s does not exist. Give a data file or the folder of a table.".formatted(path));
  }

  @Override
  public String toString() {
    return path;
  }
}
