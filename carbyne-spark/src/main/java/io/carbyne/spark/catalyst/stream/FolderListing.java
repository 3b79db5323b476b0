package io.carbyne.spark.catalyst.stream;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.hadoop.HadoopClient;
import io.carbyne.spark.catalyst.load.SourcePaths;
import io.carbyne.spark.catalyst.shim.Sessions;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.GlobFilter;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathFilter;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.streaming.sinks.FileStreamSink;
import org.apache.spark.sql.execution.streaming.sinks.FileStreamSinkLog;
import org.apache.spark.sql.execution.streaming.sinks.SinkFileStatus;
import scala.Option;

/** Lists a source's folder as a load would, except for the files that a stream must not read. */
final class FolderListing {
  /**
   * Matches files of redirected bad records. BAD_RECORD_PATH may lie inside the folder, and the
   * stream must not read its own rejects.
   */
  private static final Predicate<String> REDIRECTED =
      Pattern.compile("bad-records-[0-9a-f-]{36}[0-9-]*\\.csv").asMatchPredicate();

  /** Programs write a file with one of these suffixes, and rename it when it is complete. */
  private static final List<String> UNFINISHED =
      List.of(
          ".tmp",
          ".temp",
          ".part",
          ".partial",
          ".filepart",
          ".crdownload",
          ".download",
          ".inprogress");

  private final SparkSession spark;
  private final Configuration hadoop;
  private final FolderOptions options;
  private final HadoopClient client;
  private final Path root;
  private final PathFilter names;

  FolderListing(SparkSession spark, FolderOptions options) {
    this.spark = spark;
    this.hadoop = Sessions.hadoopSettings(spark);
    this.options = options;
    try {
      Path path = new Path(options.path());
      this.client = HadoopClient.of(path, hadoop);
      this.root = client.files().makeQualified(path);
      this.names = new GlobFilter(options.namePattern());
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** The folder or glob, with its scheme. */
  Path root() {
    return root;
  }

  FileSystem fileSystem() {
    return client.files();
  }

  boolean isGlob() {
    return root.toString().chars().anyMatch(c -> "*?[{".indexOf(c) >= 0);
  }

  /**
   * Fails early on anything that would fail the first batch, and on a path that is probably
   * mistyped.
   */
  void check() {
    try {
      if (!isGlob() && !client.files().exists(root)) {
        throw new CarbyneException(
            ErrorCode.NOT_FOUND,
            "There is no folder %s. Create it, or correct the source's path.".formatted(root));
      }
    } catch (IOException e) {
      throw failure(e);
    }
    if (options.cleansUp() && isFileSink()) {
      throw CarbyneException.invalid(
          "The files in %s belong to Spark's file sink, so the stream cannot remove them. Remove cleanSource.",
          root);
    }
    list();
  }

  /**
   * Lists the files to read. Empty files are skipped, since they are still being written or have no
   * rows.
   */
  SourcePaths.Listing list() {
    SourcePaths.Listing all =
        isFileSink()
            ? new SourcePaths.Listing(committedBySink(), root.depth())
            : new SourcePaths(hadoop, false).listOrNone(options.path());
    return new SourcePaths.Listing(
        all.files().stream()
            .filter(file -> file.getLen() > 0 && names.accept(file.getPath()))
            .filter(file -> !isUnfinished(file.getPath()))
            .filter(file -> !REDIRECTED.test(file.getPath().getName()))
            .filter(file -> options.readsSubfolders() || !isInSubfolder(file.getPath()))
            .toList(),
        all.depth());
  }

  /**
   * Whether a file has a temporary suffix. A source whose pattern asks for the suffix, such as
   * {@code *.part}, still gets the file.
   */
  private boolean isUnfinished(Path file) {
    String name = file.getName().toLowerCase(Locale.ROOT);
    return UNFINISHED.stream().anyMatch(suffix -> name.endsWith(suffix) && !asksFor(suffix));
  }

  private boolean asksFor(String suffix) {
    return Stream.of(options.namePattern(), isGlob() ? root.getName() : "")
        .anyMatch(pattern -> pattern.toLowerCase(Locale.ROOT).endsWith(suffix));
  }

  /**
   * Whether a file lies in a subfolder. A partition folder, such as {@code day=1}, does not count.
   */
  private boolean isInSubfolder(Path file) {
    return Stream.iterate(
            file.getParent(), folder -> folder.depth() > root.depth(), Path::getParent)
        .anyMatch(folder -> !folder.getName().contains("="));
  }

  /**
   * Whether Spark's file sink writes this folder. A load refuses such a folder, but a stream can
   * follow the sink's log, since the sink only adds files.
   */
  private boolean isFileSink() {
    try {
      return !isGlob()
          && client.files().getFileStatus(root).isDirectory()
          && client.files().exists(sinkLog());
    } catch (FileNotFoundException e) {
      return false;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private Path sinkLog() {
    return new Path(root, FileStreamSink.metadataDir());
  }

  /**
   * Lists the files in the sink's log. Spark opens the log through the session's {@link
   * AtomicCheckpoints}, and so with our file system client.
   */
  private List<FileStatus> committedBySink() {
    FileStreamSinkLog log =
        new FileStreamSinkLog(
            FileStreamSinkLog.VERSION(), spark, sinkLog().toString(), Option.empty());
    return Stream.of(log.allFiles())
        .filter(file -> !file.isDir())
        .map(SinkFileStatus::toFileStatus)
        .toList();
  }

  private CarbyneException failure(IOException cause) {
    return new CarbyneException(
        ErrorCode.STORAGE_FAILURE, "Could not list %s: %s".formatted(options.path(), cause), cause);
  }
}
