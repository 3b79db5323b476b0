package io.carbyne.spark.load;

import io.carbyne.core.csv.CsvOptions;
import io.carbyne.core.csv.CsvPlanner;
import io.carbyne.core.csv.CsvSplit;
import io.carbyne.core.load.BadRecords;
import io.carbyne.core.load.CsvTask;
import io.carbyne.core.load.LoadOptions;
import io.carbyne.core.load.Rejects;
import io.carbyne.format.type.Schema;
import io.carbyne.spark.data.Parcel;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;

/** Reads files of any format as rows of a table's columns, by the rules of a load. */
public final class FileRows {
  private final SparkSession spark;
  private final JavaSparkContext context;
  private final Schema columns;
  private final LoadOptions options;
  private final BadRecords badRecords;
  private final RejectCounts counts;

  public FileRows(SparkSession spark, Schema columns, LoadOptions options, BadRecords badRecords) {
    this.spark = spark;
    this.context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    this.columns = columns;
    this.options = options;
    this.badRecords = badRecords;
    this.counts = new RejectCounts(spark.sparkContext().collectionAccumulator());
  }

  /** Each row holds only until the next is read. There must be at least one file. */
  public JavaRDD<InternalRow> read(SourcePaths.Listing listing) {
    Configuration hadoop = spark.sessionState().newHadoopConf();
    LoadOptions chosen = options.forFiles(listing.plainNames(hadoop));
    HadoopFiles opener = new HadoopFiles(context, hadoop);
    if (chosen.format() != LoadOptions.Format.CSV) {
      FaultyRows filter = new FaultyRows(columns.fields().size(), badRecords, counts);
      return new TypedFiles(spark, columns, chosen)
          .read(listing, opener, context.defaultParallelism())
          .mapPartitionsWithIndex(filter::apply, false);
    }
    CsvOptions csv =
        CsvOptions.parse(
            chosen.values(),
            DateTimeUtils.getZoneId(spark.sessionState().conf().sessionLocalTimeZone()));
    List<CsvSplit> splits =
        CsvPlanner.plan(opener.of(listing.files()), columns, csv, new SparkTasks(context));
    List<CsvTask> tasks = CsvTask.share(splits, context.defaultParallelism(), 256 << 20);
    CsvWork reading = new CsvWork(columns, badRecords, counts);
    return Parcel.parallelize(context, tasks, Math.max(1, tasks.size())).flatMap(reading::rows);
  }

  /** What the reading left out, once its job has run. */
  public Rejects rejects() {
    return counts.total();
  }
}
