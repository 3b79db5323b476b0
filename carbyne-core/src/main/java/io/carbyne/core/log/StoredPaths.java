package io.carbyne.core.log;

/** The paths by which the log and the manifests name a table's files. */
public final class StoredPaths {
  private StoredPaths() {}

  /** Returns the path, or throws if it does not lead inside the table. */
  public static String checked(String path) {
    if (path.isEmpty()
        || path.indexOf('\0') >= 0
        || path.startsWith("/")
        || ("/" + path + "/").contains("/../")) {
      throw new IllegalArgumentException("'%s' is not a path inside the table".formatted(path));
    }
    return path;
  }
}
