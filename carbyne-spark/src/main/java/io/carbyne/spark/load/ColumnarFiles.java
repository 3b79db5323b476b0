package io.carbyne.spark.load;

import io.carbyne.core.load.LoadOptions;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.type.Schema;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.connector.catalog.CatalogV2Util;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Parquet or ORC files, which have the columns of all of them and of their folders. */
public final class ColumnarFiles {
  private final Dataset<Row> stored;
  private final PartitionFolders folders;

  ColumnarFiles(SparkSession spark, SourcePaths.Listing listing, LoadOptions.Format format) {
    this.stored = read(spark, listing.files(), format);
    this.folders = new PartitionFolders(listing);
  }

  /** Those that a load's INPATH names. */
  public static ColumnarFiles at(
      SparkSession spark, String paths, boolean local, LoadOptions options) {
    Configuration hadoop = spark.sessionState().newHadoopConf();
    SourcePaths.Listing listing = new SourcePaths(hadoop, local).list(paths);
    LoadOptions.Format format = options.forFiles(listing.plainNames(hadoop)).format();
    if (format != LoadOptions.Format.PARQUET && format != LoadOptions.Format.ORC) {
      throw CarbyneException.invalid(
          "%s files name no types, so CREATE_TABLE cannot make a table of them. Create the table"
              + " first or, if the files are Parquet or ORC, give FORMAT.",
          format);
    }
    return new ColumnarFiles(spark, listing, format);
  }

  /** A table that holds these files' rows, partitioned as their folders are. */
  public TableInfo asTable(Map<String, String> properties) {
    StructType columns = stored.schema();
    List<StructField> levels = folders.levels();
    for (StructField level : levels) {
      if (Arrays.stream(columns.fieldNames()).noneMatch(level.name()::equalsIgnoreCase)) {
        columns = columns.add(level);
      }
    }
    return new TableInfo.Builder()
        .withColumns(CatalogV2Util.structTypeToV2Columns(columns))
        .withPartitions(
            levels.stream()
                .map(level -> Expressions.identity(QuotingUtils.quoteIdentifier(level.name())))
                .toArray(Transform[]::new))
        .withProperties(properties)
        .build();
  }

  /** The rows, with those of the wanted columns that only folders hold as text. */
  Dataset<Row> rows(Schema wanted) {
    return folders.fill(stored, wanted);
  }

  private static Dataset<Row> read(
      SparkSession spark, List<FileStatus> files, LoadOptions.Format format) {
    for (FileStatus file : files) {
      if (SourcePaths.isHidden(file)) {
        throw CarbyneException.invalid(
            "Spark reads no %s file whose name starts with _ or a dot. Rename %s.",
            format, file.getPath());
      }
    }
    // Spark takes every path for a glob.
    String[] paths =
        files.stream()
            .map(file -> file.getPath().toString().replaceAll("[\\\\*?\\[\\]{}]", "\\\\$0"))
            .toArray(String[]::new);
    try {
      return spark
          .read()
          .format(format.name().toLowerCase(Locale.ROOT))
          .option("mergeSchema", true)
          .option("ignoreCorruptFiles", false)
          .option("ignoreMissingFiles", false)
          .load(paths);
    } catch (Exception e) {
      refuseFor(
          e,
          "CANNOT_MERGE_SCHEMAS",
          "The files give one column different types. Create the table with the wider type, and"
              + " load each kind of file by itself.");
      refuseFor(
          e,
          "CANNOT_READ_FILE_FOOTER",
          "A file is damaged, or is not %s. Move it, or name the others with a glob."
              .formatted(format));
      throw e;
    }
  }

  /** Spark's error may lie under those of its job and task. */
  private static void refuseFor(Exception failure, String condition, String message) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SparkThrowable known
          && String.valueOf(known.getCondition()).endsWith(condition)) {
        throw new CarbyneException(
            ErrorCode.INVALID_ARGUMENT, message + " " + cause.getMessage(), failure);
      }
    }
  }
}
