package io.carbyne.spark.catalyst.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.hadoop.BorrowedFileSystem;
import io.carbyne.spark.catalyst.load.SourcePaths;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.catalyst.shim.Sessions;
import io.carbyne.spark.table.Locations;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.connector.read.streaming.ReadLimit;
import org.apache.spark.sql.connector.read.streaming.ReadMaxBytes;
import org.apache.spark.sql.connector.read.streaming.ReadMaxFiles;
import org.apache.spark.sql.connector.read.streaming.SupportsTriggerAvailableNow;
import org.apache.spark.sql.execution.streaming.Offset;
import org.apache.spark.sql.execution.streaming.Source;
import org.apache.spark.sql.execution.streaming.runtime.FileStreamSource;
import org.apache.spark.sql.execution.streaming.runtime.FileStreamSource.FileEntry;
import org.apache.spark.sql.execution.streaming.runtime.FileStreamSource.FileStreamSourceCleaner;
import org.apache.spark.sql.execution.streaming.runtime.FileStreamSourceOffset;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * A streaming source that reads each file of a folder once. It implements Spark's older source
 * interface, because only that lets a batch be an arbitrary query, such as a load's.
 */
final class FolderSource implements Source, SupportsTriggerAvailableNow {
  private final SparkSession spark;
  private final StructType schema;
  private final FolderOptions options;
  private final FolderListing folder;
  private final BatchReading reading;
  private final FileLog log;
  private final NewFiles newFiles;
  private final Optional<FileStreamSourceCleaner> cleaner;
  private final String id;

  /** The log position up to which Spark had finished its batches when this source started. */
  private final long finished;

  /**
   * The log position up to which the table had the batches. It is ahead of {@link #finished} if a
   * driver died between the two commits.
   */
  private final long inTable;

  private long cleaned;
  private SourcePaths.@Nullable Listing listing;
  private boolean listsOnce;

  /** Reads the files of one batch as rows. */
  interface BatchReading {
    /**
     * Plans the read.
     *
     * @param folder every file in the folder, including those of the batch
     * @param batchId names the batch's redirected records, and is the same if the batch runs again
     */
    Dataset<Row> read(List<FileStatus> files, SourcePaths.Listing folder, String batchId);

    /** Called between batches, with a description of the source for messages. */
    default void afterBatch(String source) {}
  }

  FolderSource(
      SparkSession spark,
      StructType schema,
      FolderOptions options,
      BatchReading reading,
      String logFolder,
      long adoptedAt,
      long lastBatchInTable) {
    this.spark = spark;
    this.schema = schema;
    this.options = options;
    this.reading = reading;
    this.folder = new FolderListing(spark, options);
    // The checkpoint is stored with the table, so it must not be opened with the source's own
    // endpoint and keys.
    SparkSession ofStream = SparkSession.active();
    this.log = new FileLog(ofStream, logFolder, options.ofSpark().fileNameOnly());
    this.newFiles = new NewFiles(folder, options, log, adoptedAt);
    this.cleaner =
        Scala.optional(
            FileStreamSource.FileStreamSourceCleaner$.MODULE$.apply(
                folder.fileSystem(),
                folder.root(),
                options.ofSpark(),
                BorrowedFileSystem.configured(folder.root(), Sessions.hadoopSettings(spark))));
    this.id = UUID.nameUUIDFromBytes(logFolder.getBytes(UTF_8)).toString();

    // Spark gives each source the folder sources/<its number> of the checkpoint.
    Path own = new Path(logFolder);
    int number = Integer.parseInt(own.getName());
    Checkpoint checkpoint =
        new Checkpoint(
            Locations.open(own.getParent().getParent(), ofStream.sessionState()::newHadoopConf));
    this.finished = FileLog.positionIn(checkpoint.finishedOffsets(), number);
    this.inTable = FileLog.positionIn(checkpoint.offsetsOf(lastBatchInTable), number);
    this.cleaned = Math.max(-1, finished - 1);
  }

  @Override
  public StructType schema() {
    return schema;
  }

  @Override
  public void prepareForTriggerAvailableNow() {
    list();
    listsOnce = true;
  }

  private SourcePaths.Listing list() {
    if (listing == null || !listsOnce) {
      listing = folder.list();
    }
    return listing;
  }

  @Override
  public ReadLimit getDefaultReadLimit() {
    return Scala.optional(options.ofSpark().maxFilesPerTrigger())
        .map(files -> ReadLimit.maxFiles((Integer) files))
        .or(
            () ->
                Scala.optional(options.ofSpark().maxBytesPerTrigger())
                    .map(bytes -> ReadLimit.maxBytes((Long) bytes)))
        .orElse(ReadLimit.allAvailable());
  }

  @Override
  public @Nullable Offset latestOffset(
      org.apache.spark.sql.connector.read.streaming.@Nullable Offset start, ReadLimit limit) {
    reading.afterBatch(toString());
    List<FileStatus> listed = list().files();
    newFiles.requireUnchanged(listed, start == null ? -1 : positionOf((Offset) start));
    log.add(within(limit, newFiles.in(listed)));
    return log.position() < 0 ? null : new FileStreamSourceOffset(log.position());
  }

  /**
   * Returns the leading files that fit the limit. The first file is always included, whatever its
   * size.
   */
  private static List<FileStatus> within(ReadLimit limit, List<FileStatus> files) {
    long maxFiles = limit instanceof ReadMaxFiles most ? most.maxFiles() : Long.MAX_VALUE;
    long maxBytes = limit instanceof ReadMaxBytes most ? most.maxBytes() : Long.MAX_VALUE;
    List<FileStatus> batch = new ArrayList<>();
    long bytes = 0;
    for (FileStatus file : files) {
      bytes += file.getLen();
      if (!batch.isEmpty() && (batch.size() >= maxFiles || bytes > maxBytes)) {
        break;
      }
      batch.add(file);
    }
    return batch;
  }

  @Override
  public Option<Offset> getOffset() {
    throw new IllegalStateException("Spark asks a source with limits for its latestOffset.");
  }

  @Override
  public Dataset<Row> getBatch(Option<Offset> start, Offset end) {
    long last = positionOf(end);
    // When it resumes, Spark asks for the last finished batch, and throws it away.
    List<FileEntry> entries =
        last <= finished
            ? List.of()
            : log.between(start.isEmpty() ? -1 : positionOf(start.get()), last);
    Dataset<Row> rows = spark.createDataFrame(List.<Row>of(), schema);
    if (!entries.isEmpty()) {
      SourcePaths.Listing all = listing != null ? listing : list();
      List<FileStatus> files = asTheyAre(entries, all.files());
      rows = files.isEmpty() ? rows : reading.read(files, all, id + "-" + last);
    }
    return spark.internalCreateDataFrame(rows.queryExecution().toRdd(), schema, true);
  }

  /**
   * Returns the current state of a batch's files. After a failed batch, the user may have corrected
   * or removed a file. Both are recorded in the log, so that a corrected file does not count as
   * changed, and a removed file is read if it comes back.
   */
  private List<FileStatus> asTheyAre(List<FileEntry> entries, List<FileStatus> listed) {
    Map<Path, FileStatus> present = new HashMap<>();
    listed.forEach(file -> present.put(file.getPath(), file));
    List<FileStatus> files = new ArrayList<>();
    List<FileEntry> corrections = new ArrayList<>();
    for (FileEntry entry : entries) {
      FileStatus file = present.get(FileLog.pathOf(entry));
      long modified = file == null ? FileLog.UNREAD : file.getModificationTime();
      if (file != null) {
        files.add(file);
      }
      if (modified != entry.timestamp() && entry.batchId() > inTable) {
        corrections.add(new FileEntry(entry.path(), modified, entry.batchId()));
      }
    }
    log.append(corrections);
    return files;
  }

  @Override
  public void commit(Offset end) {
    long last = positionOf(end);
    cleaner.ifPresent(
        it ->
            log.between(cleaned, last).stream()
                .filter(entry -> entry.timestamp() != FileLog.UNREAD)
                .forEach(it::clean));
    cleaned = last;
  }

  private static long positionOf(Offset offset) {
    return FileStreamSourceOffset.apply(offset).logOffset();
  }

  @Override
  public void stop() {
    cleaner.ifPresent(FileStreamSourceCleaner::stop);
  }

  @Override
  public String toString() {
    return "Files in " + folder.root();
  }
}
