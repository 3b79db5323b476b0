package io.carbyne.sdk;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.storage.StorageFinder;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.regex.Pattern;

/** Opens the storage for a path or URI that a user gives. */
public record Locations(Map<String, String> storageSettings) {
  private static final Pattern SCHEME = Pattern.compile("(?i)[a-z][a-z0-9+.-]+:/");

  /**
   * Matches keys that are meant for other tools. Hadoop accepts any key, and a file system
   * connector may read any key that contains a dot.
   */
  private static final Pattern NOT_HADOOPS =
      Pattern.compile("(?i)[^.]*|(spark|carbon|carbyne|aws|s3a?)\\..*");

  /** Refuses the settings that Hadoop would silently ignore. */
  static Locations checked(Map<String, String> storageSettings) {
    for (String key : storageSettings.keySet()) {
      if (NOT_HADOOPS.matcher(key).matches()) {
        throw CarbyneException.invalid(
            "'%s' is not one of Hadoop's settings. Name it as core-site.xml does, as in fs.s3a.endpoint.",
            key);
      }
    }
    return new Locations(storageSettings);
  }

  LoneFile file(String location) {
    int name = location.lastIndexOf('/') + 1;
    if (name == location.length()) {
      throw CarbyneException.invalid("'%s' names no file. End it with the file's name.", location);
    }
    return new LoneFile(
        folder(name == 0 ? "." : location.substring(0, name)), location.substring(name));
  }

  public Storage folder(String location) {
    if (location.isBlank()) {
      throw CarbyneException.invalid("The location is empty. Give the table's folder.");
    }
    // Carbyne treats a path with no scheme as local, and Hadoop puts it on fs.defaultFS, so either
    // guess could be wrong.
    String usual = storageSettings.getOrDefault("fs.defaultFS", "file:///");
    if (!SCHEME.matcher(location).lookingAt() && LocalStorage.pathOf(usual).isEmpty()) {
      throw CarbyneException.invalid(
          "'%s' has no scheme, so it is a local folder, though fs.defaultFS is %s. Begin it with that, or with file:.",
          location, usual);
    }
    return LocalStorage.pathOf(location)
        .<Storage>map(LocalStorage::at)
        .orElseGet(() -> remote(location));
  }

  private Storage remote(String location) {
    String remedy =
        "%s is remote. Add carbyne-hadoop and Hadoop's client to the class path."
            .formatted(location);
    try {
      return ServiceLoader.load(StorageFinder.class, Locations.class.getClassLoader())
          .findFirst()
          .orElseThrow(() -> new CarbyneException(ErrorCode.UNSUPPORTED, remedy))
          .at(location, storageSettings);
    } catch (NoClassDefFoundError e) {
      throw new CarbyneException(ErrorCode.UNSUPPORTED, remedy, e);
    }
  }
}
