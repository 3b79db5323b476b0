package io.carbyne.spark.catalyst.load;

import io.carbyne.format.type.Schema;
import io.carbyne.load.BadRecords;
import io.carbyne.load.LoadOptions;
import io.carbyne.load.csv.CsvOptions;
import io.carbyne.load.json.JsonOptions;
import io.carbyne.spark.data.SparkTypes;
import io.carbyne.spark.table.Locations;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.classic.SparkSession;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the files of a stream's batches with a load's readers. */
public final class StreamedFiles {
  private static final Logger LOG = LoggerFactory.getLogger(StreamedFiles.class);

  private final SparkSession spark;
  private final Schema columns;
  private final LoadOptions options;
  private final BadRecords badRecords;

  /** The paths of the columns that have been seen in any of the source's Parquet or ORC files. */
  private final Set<String> held = new HashSet<>();

  private @Nullable FileRows lastBatch;
  private String lastNote = "";

  /** Validates the options now, before the first file arrives. */
  public StreamedFiles(SparkSession spark, Schema columns, LoadOptions options) {
    this.spark = spark;
    this.columns = columns;
    this.options = options;
    this.badRecords = options.badRecords(Locations::resolve);
    if (options.format() == LoadOptions.Format.CSV) {
      CsvOptions.parse(options.values(), ZoneOffset.UTC);
    } else if (options.format() == LoadOptions.Format.JSON) {
      JsonOptions.parse(options.values(), ZoneOffset.UTC);
    }
  }

  /**
   * Reads one batch of a folder's files. The files of redirected bad records are named after the
   * batch.
   */
  public Dataset<Row> read(List<FileStatus> files, SourcePaths.Listing folder, String batchId) {
    SourcePaths.Listing batch = new SourcePaths.Listing(files, folder.depth());
    if (!options.format().isText()) {
      learnColumns(batch, folder);
    }
    lastBatch =
        new FileRows(
                spark,
                columns,
                options,
                new BadRecords(badRecords.action(), badRecords.folder(), batchId))
            .allowingAbsent(held);
    return spark.internalCreateDataFrame(
        lastBatch.read(batch).rdd(), SparkTypes.inQueries(columns).asNullable(), false);
  }

  /**
   * Finds out which columns the folder's files have. A batch is an arbitrary subset of the files,
   * so it follows the rule for a load of the entire folder: a column that only other files have is
   * null, and a column that no file has is an error.
   */
  private void learnColumns(SourcePaths.Listing batch, SourcePaths.Listing folder) {
    Set<String> wanted = SchemaMatch.held(SparkTypes.of(columns), columns);
    if (!held.containsAll(wanted)) {
      held.addAll(new ColumnarFiles(spark, batch, options.format()).fieldsHeld(columns));
    }
    if (!held.containsAll(wanted)) {
      held.addAll(new ColumnarFiles(spark, folder, options.format()).fieldsHeld(columns));
    }
  }

  /**
   * Logs the note that LOAD DATA would have returned for the previous batch. Call it after that
   * batch has run.
   */
  public void logNote(String source) {
    String note = lastBatch == null ? "" : lastBatch.rejects().fields().note().orElse("");
    lastBatch = null;
    if (!note.isEmpty() && !note.equals(lastNote)) {
      lastNote = note;
      LOG.warn("{}: {}", source, note);
    }
  }
}
