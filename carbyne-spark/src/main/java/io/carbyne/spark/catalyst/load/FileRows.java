package io.carbyne.spark.catalyst.load;

import io.carbyne.format.type.Schema;
import io.carbyne.load.BadRecords;
import io.carbyne.load.LoadOptions;
import io.carbyne.load.Rejects;
import io.carbyne.load.TextTask;
import io.carbyne.load.csv.CsvOptions;
import io.carbyne.load.csv.CsvPlanner;
import io.carbyne.load.json.JsonOptions;
import io.carbyne.load.json.JsonSplit;
import io.carbyne.load.source.FieldUsage;
import io.carbyne.load.source.SourceFile;
import io.carbyne.load.source.TextSplit;
import io.carbyne.load.value.OptionValues;
import io.carbyne.load.value.ValueFormat;
import io.carbyne.spark.catalyst.shim.Sessions;
import io.carbyne.spark.data.Serialized;
import io.carbyne.spark.data.SparkTasks;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;

/** Reads files of any format as rows of a table's columns, by the rules of a load. */
public final class FileRows {
  private static final long USUAL_FILE_BYTES = 256 << 20;

  private final SparkSession spark;
  private final JavaSparkContext context;
  private final Schema columns;
  private final LoadOptions options;
  private final BadRecords badRecords;
  private final RejectCounts counts;

  /** The unused fields that folder names and file footers revealed before any row was read. */
  private FieldUsage planned = FieldUsage.NONE;

  private Set<String> mayBeAbsent = Set.of();

  public FileRows(SparkSession spark, Schema columns, LoadOptions options, BadRecords badRecords) {
    this.spark = spark;
    this.context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    this.columns = columns;
    this.options = options;
    this.badRecords = badRecords;
    this.counts = new RejectCounts(spark.sparkContext().collectionAccumulator());
  }

  /**
   * Allows Parquet or ORC files to lack these columns, because a stream's earlier files had them.
   */
  FileRows allowingAbsent(Set<String> paths) {
    mayBeAbsent = Set.copyOf(paths);
    return this;
  }

  /** Reads a listing of at least one file. Each row is valid only until the next is read. */
  public JavaRDD<InternalRow> read(SourcePaths.Listing listing) {
    LoadOptions chosen = optionsFor(listing);
    return chosen.format().isText()
        ? rows(textTasks(listing, chosen, USUAL_FILE_BYTES))
        : columnar(listing, chosen);
  }

  /** Returns the options, with the format inferred from the files' names if none was given. */
  LoadOptions optionsFor(SourcePaths.Listing listing) {
    return options.forFiles(listing.plainNames(Sessions.hadoopSettings(spark)));
  }

  /**
   * Divides CSV or JSON files among tasks, so that each writes a data file of about the given size.
   */
  JavaRDD<TextTask> textTasks(SourcePaths.Listing listing, LoadOptions chosen, long fileBytes) {
    PartitionFolders folders = new PartitionFolders(listing);
    planned = FieldUsage.leavingOut(folders.leftOut(columns, ignoredFields()));
    List<SourceFile> files = List.copyOf(HadoopFile.of(spark, listing.files(), folders));
    List<? extends TextSplit> splits;
    if (chosen.format() == LoadOptions.Format.JSON) {
      JsonOptions json = JsonOptions.parse(chosen.values(), zone());
      splits = files.stream().map(file -> new JsonSplit(file, columns, json)).toList();
    } else {
      CsvOptions csv = CsvOptions.parse(chosen.values(), zone());
      splits = CsvPlanner.plan(files, columns, csv, new SparkTasks(context));
    }
    List<TextTask> tasks = TextTask.share(splits, context.defaultParallelism(), fileBytes);
    return Serialized.parallelize(context, tasks, Math.max(1, tasks.size()));
  }

  TextWork textWork() {
    return new TextWork(columns, badRecords, counts);
  }

  JavaRDD<InternalRow> rows(JavaRDD<TextTask> tasks) {
    return tasks.flatMap(textWork()::rows);
  }

  JavaRDD<InternalRow> columnar(SourcePaths.Listing listing, LoadOptions chosen) {
    ColumnarFiles.Rows read =
        new ColumnarFiles(spark, listing, chosen.format())
            .read(columns, ignoredFields(), mayBeAbsent, ValueFormat.parse(Map.of(), zone()));
    planned = read.fields();
    BadRecordFilter filter = new BadRecordFilter(columns.fields().size(), badRecords, counts);
    return read.rows().mapPartitionsWithIndex(filter::apply, false);
  }

  private Set<String> ignoredFields() {
    return new OptionValues(options.values()).ignoredFields();
  }

  private ZoneId zone() {
    return DateTimeUtils.getZoneId(spark.sessionState().conf().sessionLocalTimeZone());
  }

  /** Returns what was rejected or skipped. Call it after the job that reads the rows has run. */
  public Rejects rejects() {
    return counts.total().plus(new Rejects(0, 0, planned));
  }
}
