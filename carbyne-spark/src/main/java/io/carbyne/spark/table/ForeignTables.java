package io.carbyne.spark.table;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.hadoop.HadoopClient;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.file.AccessDeniedException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;

/**
 * Refuses the folders of other table formats. Only such a table's log knows which of its files
 * count, so reading the files would bring back deleted and uncommitted rows, and writing among them
 * would let that table's clean-up delete ours.
 */
public final class ForeignTables {
  /** A table format, recognized by a marker folder in the table's root. */
  private enum Format {
    DELTA("a Delta table", "delta", "_delta_log", null),
    HUDI("a Hudi table", "hudi", ".hoodie", null),
    FILE_SINK("a table of Spark's file sink", "parquet", "_spark_metadata", null),
    ICEBERG("an Iceberg table", "iceberg", "metadata", ".*\\.metadata\\.json(\\.gz)?"),
    PAIMON("a Paimon table", "paimon", "manifest", "manifest-list-.*");

    private final String description;
    private final String sparkSource;
    private final String folder;

    /** A file that the marker folder must contain, for formats whose folder has a common name. */
    private final @Nullable Pattern file;

    Format(String description, String sparkSource, String folder, @Nullable String file) {
      this.description = description;
      this.sparkSource = sparkSource;
      this.folder = folder;
      this.file = file == null ? null : Pattern.compile(file);
    }
  }

  /**
   * Matches the names of data files, including the names without an extension that Spark and Hive
   * use.
   */
  private static final Pattern DATA_FILE =
      Pattern.compile(
          "(?i).*\\.(parquet|parq|orc|avro|csv|tsv|jsonl?|ndjson)(\\.\\w+)?|part-.*\\d.*|\\d{6}_\\d+.*");

  private ForeignTables() {}

  /**
   * Fails if a path is a table of another format, lies inside one or contains one at any depth, or
   * if it holds plain data files. The path need not exist. Every folder below it is listed.
   */
  public static void refuse(Path path, Configuration hadoop) {
    try {
      HadoopClient client = HadoopClient.of(path, hadoop);
      FileSystem files = client.files();
      Path qualified = files.makeQualified(path);
      try {
        refuseAbove(files, List.of(qualified), new HashSet<>());
        refuseBelow(files, qualified);
        refuseDataFiles(files, qualified);
      } finally {
        Reference.reachabilityFence(client);
      }
    } catch (IOException e) {
      throw new CarbyneException(
          ErrorCode.STORAGE_FAILURE, "Could not list %s: %s".formatted(path, e), e);
    }
  }

  /**
   * Fails if any of the qualified paths lies inside a table of another format.
   *
   * @param checked the folders that were already checked; this method adds to it
   */
  public static void refuseAbove(FileSystem files, List<Path> paths, Set<Path> checked)
      throws IOException {
    for (Path path : paths) {
      Path above = path.getParent();
      for (; above != null && checked.add(above); above = above.getParent()) {
        for (Format format : Format.values()) {
          probe(files, new Path(above, format.folder));
        }
      }
    }
  }

  private static void probe(FileSystem files, Path marker) throws IOException {
    try {
      refuseMarker(files, files.getFileStatus(marker));
    } catch (FileNotFoundException | AccessDeniedException | AccessControlException e) {
      // Users often may read their own folder but not those above it, as in a shared bucket.
    }
  }

  /** Fails if a listed entry, hidden or not, marks its folder as a table of another format. */
  public static void refuseMarker(FileSystem files, FileStatus entry) throws IOException {
    for (Format format : Format.values()) {
      if (entry.isDirectory()
          && entry.getPath().getName().equals(format.folder)
          && (format.file == null || holds(files, entry.getPath(), format.file))) {
        throw error(format, entry.getPath().getParent());
      }
    }
  }

  private static void refuseBelow(FileSystem files, Path folder) throws IOException {
    FileStatus[] entries;
    try {
      entries = files.listStatus(folder);
    } catch (FileNotFoundException e) {
      return;
    }
    for (FileStatus entry : entries) {
      refuseMarker(files, entry);
    }
    for (FileStatus entry : entries) {
      if (entry.isDirectory()) {
        refuseBelow(files, entry.getPath());
      }
    }
  }

  /**
   * Fails if a folder holds data files, since a table created there would seem to have lost their
   * rows. Other files do no harm.
   */
  private static void refuseDataFiles(FileSystem files, Path folder) throws IOException {
    FileStatus[] entries;
    try {
      entries = files.listStatus(folder);
    } catch (FileNotFoundException e) {
      return;
    }
    for (FileStatus entry : entries) {
      String name = entry.getPath().getName();
      boolean isData =
          entry.isDirectory()
              ? name.indexOf('=') > 0
              : !name.startsWith("_") && DATA_FILE.matcher(name).matches();
      if (isData && !name.startsWith(".")) {
        throw CarbyneException.invalid(
            "%s holds data that is not Carbyne's, such as %s, and a new table there would have none"
                + " of its rows. To query the files where they are, create the table USING parquet,"
                + " or their format, with this LOCATION. To copy them into a table in another"
                + " folder, use LOAD DATA ... OPTIONS ('CREATE_TABLE'='true'). Or move them away.",
            folder, name);
      }
    }
  }

  private static boolean holds(FileSystem files, Path folder, Pattern name) throws IOException {
    return files.listStatus(folder, file -> name.matcher(file.getName()).matches()).length > 0;
  }

  private static CarbyneException error(Format format, Path root) {
    return CarbyneException.invalid(
        "%s is %s, whose files may hold deleted or uncommitted rows that only its log can tell"
            + " apart. Copy it by a query, to a table in another folder: CREATE TEMPORARY VIEW"
            + " source USING %s OPTIONS (path '%s'); CREATE TABLE copied USING carbyne AS SELECT *"
            + " FROM source;%s",
        root,
        format.description,
        format.sparkSource,
        root.toString().replaceAll("['\\\\]", "\\\\$0"),
        format == Format.FILE_SINK ? " If its files are not Parquet, name their format." : "");
  }
}
