package io.carbyne.spark.catalyst.load;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.hadoop.HadoopClient;
import io.carbyne.spark.table.ForeignTables;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.jspecify.annotations.Nullable;

/** Finds the files that INPATH names. */
public record SourcePaths(Configuration hadoop, boolean local) {
  /** Matches the commas between paths, but not those inside a glob's braces. */
  private static final Pattern SEPARATOR = Pattern.compile(",(?![^{}]*})");

  /**
   * The files that were found, without duplicates and in a fixed order.
   *
   * @param depth how many folders deep the shortest path goes, before any glob
   */
  public record Listing(List<FileStatus> files, int depth) {
    /** The files' paths, without the suffix of a compression such as {@code .gz}. */
    List<String> plainNames(Configuration hadoop) {
      CompressionCodecFactory codecs = new CompressionCodecFactory(hadoop);
      return files.stream()
          .map(FileStatus::getPath)
          .map(
              path ->
                  HadoopFile.codec(path, codecs) == null
                      ? path.toString()
                      : path.toString().replaceFirst("\\.[^.]*$", ""))
          .toList();
    }
  }

  /** Lists the files. Each of the paths must match at least one file. */
  public Listing list(String paths) {
    return list(paths, true);
  }

  /** Like {@link #list}, but allows a folder that has no files yet. */
  public Listing listOrNone(String paths) {
    return list(paths, false);
  }

  private Listing list(String paths, boolean required) {
    int depth = Integer.MAX_VALUE;
    Map<Path, FileStatus> files = new LinkedHashMap<>();
    Set<Path> checked = new HashSet<>();
    try {
      for (String path :
          exists(qualify(paths))
              ? List.of(paths)
              : SEPARATOR.splitAsStream(paths).map(String::strip).toList()) {
        List<FileStatus> found = new ArrayList<>();
        Path qualified = qualify(path);
        Path literal = beforeGlob(qualified);
        List<FileStatus> matches = matches(qualified, literal);
        HadoopClient client = HadoopClient.of(qualified, hadoop);
        FileSystem store = HadoopFile.fileSystem(client);
        try {
          ForeignTables.refuseAbove(
              store, matches.stream().map(FileStatus::getPath).toList(), checked);
          collect(store, matches, found, required);
        } finally {
          Reference.reachabilityFence(client);
        }
        if (found.isEmpty() && required) {
          throw new CarbyneException(
              ErrorCode.NOT_FOUND,
              "There is no file to load at %s. Check the path; names that start with _ or . are passed over."
                  .formatted(qualified));
        }
        found.forEach(file -> files.put(file.getPath(), file));
        depth = Math.min(depth, literal.depth());
      }
    } catch (IOException e) {
      throw new CarbyneException(
          ErrorCode.STORAGE_FAILURE, "Could not list %s: %s".formatted(paths, e), e);
    }
    return new Listing(List.copyOf(files.values()), depth);
  }

  private Path beforeGlob(Path path) throws IOException {
    return path.isRoot() || exists(path) ? path : beforeGlob(path.getParent());
  }

  private Path qualify(String text) throws IOException {
    if (text.isBlank()) {
      throw CarbyneException.invalid("INPATH has an empty path. Name a file, a folder or a glob.");
    }
    Path path = new Path(text);
    return (local && path.toUri().getScheme() == null ? FileSystem.getLocal(hadoop) : files(path))
        .makeQualified(path);
  }

  private boolean exists(Path path) throws IOException {
    return files(path).exists(path);
  }

  /** A path that exists is taken literally, even if it has the characters of a glob. */
  private List<FileStatus> matches(Path path, Path beforeGlob) throws IOException {
    return path.equals(beforeGlob)
        ? List.of(files(path).getFileStatus(path))
        : visible(files(path).globStatus(path));
  }

  private static void collect(
      FileSystem store, List<FileStatus> entries, List<FileStatus> found, boolean required)
      throws IOException {
    for (FileStatus entry : entries) {
      if (!entry.isDirectory()) {
        found.add(entry);
        continue;
      }
      FileStatus[] children;
      try {
        children = store.listStatus(entry.getPath());
      } catch (FileNotFoundException e) {
        if (required) {
          throw e;
        }
        // Old folders may be deleted while a stream is looking for new files.
        continue;
      }
      for (FileStatus child : children) {
        ForeignTables.refuseMarker(store, child);
      }
      collect(store, visible(children), found, required);
    }
  }

  private static List<FileStatus> visible(FileStatus @Nullable [] entries) {
    return Stream.ofNullable(entries)
        .flatMap(Arrays::stream)
        .filter(entry -> !isHidden(entry))
        .sorted()
        .toList();
  }

  /**
   * Whether a load skips this entry. A folder such as {@code _day=1} is a partition and is not
   * hidden, as in Spark. A file has the suffix {@code ._COPYING_} while {@code hadoop fs -put}
   * writes it.
   */
  static boolean isHidden(FileStatus entry) {
    String name = entry.getPath().getName();
    return name.startsWith(".")
        || name.endsWith("._COPYING_")
        || (name.startsWith("_") && !(entry.isDirectory() && name.contains("=")));
  }

  private FileSystem files(Path path) throws IOException {
    return HadoopFile.fileSystem(HadoopClient.of(path, hadoop));
  }
}
