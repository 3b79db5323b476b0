package io.carbyne.spark.catalyst.load;

import io.carbyne.core.connect.CommitMessage;
import io.carbyne.core.connect.TableWriter;
import io.carbyne.core.connect.WriteHandle;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.type.Schema;
import io.carbyne.load.FixedColumns;
import io.carbyne.load.LoadOptions;
import io.carbyne.load.Rejects;
import io.carbyne.load.TextTask;
import io.carbyne.spark.catalyst.shim.Sessions;
import io.carbyne.spark.catalyst.write.Distribution;
import io.carbyne.spark.data.RowBatcher;
import io.carbyne.spark.data.Serialized;
import io.carbyne.spark.data.SparkTasks;
import io.carbyne.spark.data.SparkTypes;
import io.carbyne.spark.table.Locations;
import io.carbyne.spark.write.TaskWriters;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalInt;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.types.StructType;

/** Writes the data files of one LOAD DATA. */
public final class FileLoad {
  private final SparkSession spark;
  private final JavaSparkContext context;
  private final WriteHandle handle;
  private final FixedColumns fixed;
  private final FileRows files;

  /** Files that are ready to commit. */
  public record Written(List<CommitMessage> parts, Rejects rejects) {}

  public FileLoad(SparkSession spark, WriteHandle handle, FixedColumns fixed, LoadOptions options) {
    this.spark = spark;
    this.context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    this.handle = handle;
    this.fixed = fixed;
    this.files =
        new FileRows(spark, fixed.fromFiles(), options, options.badRecords(Locations::resolve));
  }

  /**
   * Writes the data files for the given paths. {@code overwrite} says that they will replace
   * existing rows.
   */
  public Written write(String paths, boolean local, boolean overwrite) {
    Configuration hadoop = Sessions.hadoopSettings(spark);
    SourcePaths.Listing listing = new SourcePaths(hadoop, local).list(paths);
    long bytes = listing.files().stream().mapToLong(FileStatus::getLen).sum();
    if (overwrite && unpacksToNothing(listing)) {
      throw CarbyneException.invalid(
          "There are no bytes at %s, as after a failed export, so nothing was overwritten. To empty"
              + " the table, use TRUNCATE.",
          paths);
    }
    int tasks = TextTask.count(bytes, context.defaultParallelism(), fileBytes());
    LoadOptions options = files.optionsFor(listing);
    List<CommitMessage> parts =
        SparkTasks.unwrapping(
            () ->
                options.format().isText()
                    ? writeText(files.textTasks(listing, options, fileBytes()), tasks)
                    : writeRows(files.columnar(listing, options), tasks));
    Rejects rejects = files.rejects();
    if (overwrite && parts.stream().allMatch(part -> part.rowsWritten() == 0)) {
      throw rejects.badRecords() > 0
          ? new CarbyneException(
              ErrorCode.BAD_RECORD,
              ("Every record at %s is bad, so nothing was overwritten. To see why, set"
                      + " BAD_RECORDS_ACTION to FAIL.")
                  .formatted(paths))
          : CarbyneException.invalid(
              "There are no records at %s, so nothing was overwritten. To empty the table, use"
                  + " TRUNCATE.",
              paths);
    }
    return new Written(parts, rejects);
  }

  /**
   * Whether every file is empty after decompression. A failed export that was piped into gzip still
   * leaves a few bytes.
   */
  private boolean unpacksToNothing(SourcePaths.Listing listing) {
    return HadoopFile.of(spark, listing.files(), new PartitionFolders(listing)).stream()
        .allMatch(HadoopFile::isEmpty);
  }

  private List<CommitMessage> writeText(JavaRDD<TextTask> work, int sorters) {
    boolean alone =
        work.getNumPartitions() <= 1
            && handle.definition().properties().globalSortPartitions() <= 1;
    if (handle.needsShuffle() && !alone) {
      return writeRows(files.rows(work), sorters);
    }
    TaskWriters writers = TaskWriters.of(spark, handle);
    TextWork reading = files.textWork();
    FixedColumns columns = fixed;
    return Serialized.collect(work.map(task -> reading.write(task, columns, writers)));
  }

  /** Writes rows that have only the columns that come from the files. */
  private List<CommitMessage> writeRows(JavaRDD<InternalRow> rows, int tasks) {
    if (handle.needsShuffle()) {
      rows = shuffle(rows, tasks);
    }
    TaskWriters writers = TaskWriters.of(spark, handle);
    FixedColumns columns = fixed;
    return Serialized.collect(
        rows.mapPartitions(some -> List.of(write(some, columns, writers)).iterator()));
  }

  private JavaRDD<InternalRow> shuffle(JavaRDD<InternalRow> rows, int tasks) {
    var session = (org.apache.spark.sql.classic.SparkSession) spark;
    Schema columns = fixed.fromFiles();
    StructType schema = SparkTypes.inQueries(columns).asNullable();
    LogicalPlan read = session.internalCreateDataFrame(rows.rdd(), schema, false).logicalPlan();
    LogicalPlan shared =
        Distribution.apply(handle.definition(), columns, read, OptionalInt.of(tasks));
    return session
        .sessionState()
        .executePlan(shared, CommandExecutionMode.ALL())
        .toRdd()
        .toJavaRDD();
  }

  private static CommitMessage write(
      Iterator<InternalRow> rows, FixedColumns fixed, TaskWriters writers) {
    try (TableWriter files = writers.open()) {
      RowBatcher batcher =
          new RowBatcher(fixed.fromFiles(), batch -> files.write(fixed.complete(batch)));
      rows.forEachRemaining(batcher::add);
      batcher.flush();
      return files.finish();
    }
  }

  private long fileBytes() {
    return handle.definition().properties().fileBytes();
  }
}
