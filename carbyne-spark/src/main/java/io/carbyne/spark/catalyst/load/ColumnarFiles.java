package io.carbyne.spark.catalyst.load;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.hadoop.BorrowedFileSystem;
import io.carbyne.load.LoadOptions;
import io.carbyne.load.source.FieldUsage;
import io.carbyne.load.value.ValueFormat;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.catalyst.shim.Sessions;
import io.carbyne.spark.data.SparkTasks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.connector.catalog.CatalogV2Util;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Reads Parquet or ORC files, with the columns that their partition folders supply. Each file is
 * read in its own schema, so files may differ in their columns and types.
 */
public final class ColumnarFiles {
  // For up to this many files, reading the footers one by one costs less than starting tasks.
  private static final int MAX_FILES_WITHOUT_TASKS = 16;
  private static final int MAX_LISTED = 10;

  private final SparkSession spark;
  private final LoadOptions.Format format;
  private final PartitionFolders folders;
  private final Map<StructType, List<FileStatus>> bySchema = new LinkedHashMap<>();

  /**
   * The converted rows, with the extra cells that {@link BadRecordFilter} needs, and how the files'
   * fields matched the columns.
   */
  record Rows(JavaRDD<InternalRow> rows, FieldUsage fields) {}

  ColumnarFiles(SparkSession spark, SourcePaths.Listing listing, LoadOptions.Format format) {
    this.spark = spark;
    this.format = format;
    this.folders = new PartitionFolders(listing);
    for (FileStatus file : listing.files()) {
      if (SourcePaths.isHidden(file)) {
        throw CarbyneException.invalid(
            "Spark reads no %s file whose name starts with _ or a dot. Rename %s.",
            format, file.getPath());
      }
    }
    // Hive leaves a zero-length ORC file for an empty bucket. A zero-length Parquet file is a
    // failed write.
    List<FileStatus> stored =
        listing.files().stream()
            .filter(file -> file.getLen() > 0 || format != LoadOptions.Format.ORC)
            .toList();
    if (stored.isEmpty()) {
      throw CarbyneException.invalid(
          "%s has no bytes, and so no columns. Write it again.", listing.files().get(0).getPath());
    }
    List<HadoopFile> files = HadoopFile.of(spark, stored, folders);
    Tasks.Work<HadoopFile, StructType> read = file -> FileSchemas.read(file, format);
    List<StructType> schemas =
        files.size() > MAX_FILES_WITHOUT_TASKS
            ? SparkTasks.unwrapping(() -> SparkTasks.of(spark).map(files, read))
            : files.stream().map(read).toList();
    for (int i = 0; i < stored.size(); i++) {
      bySchema.computeIfAbsent(schemas.get(i), schema -> new ArrayList<>()).add(stored.get(i));
    }
  }

  /** Opens the files that a load's INPATH names. */
  public static ColumnarFiles at(
      SparkSession spark, String paths, boolean local, LoadOptions options) {
    Configuration hadoop = Sessions.hadoopSettings(spark);
    SourcePaths.Listing listing = new SourcePaths(hadoop, local).list(paths);
    LoadOptions.Format format = options.forFiles(listing.plainNames(hadoop)).format();
    if (format.isText()) {
      throw CarbyneException.invalid(
          "%s files name no types, so CREATE_TABLE cannot make a table of them. Create the table"
              + " first or, if the files are Parquet or ORC, give FORMAT.",
          format);
    }
    return new ColumnarFiles(spark, listing, format);
  }

  /** Describes a table that can hold these files' rows, partitioned as their folders are. */
  public TableInfo asTable(Map<String, String> properties) {
    StructType columns = FileSchemas.merge(bySchema.keySet());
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

  /**
   * Reads the rows. A column that some files lack is null in their rows. A column that every file
   * lacks is an error, unless its path is in {@code mayBeAbsent}.
   */
  Rows read(
      Schema columns, Set<String> ignoredFields, Set<String> mayBeAbsent, ValueFormat valueFormat) {
    List<RDD<InternalRow>> parts = new ArrayList<>();
    FieldUsage usage = FieldUsage.leavingOut(folders.leftOut(columns, ignoredFields));
    for (Map.Entry<StructType, List<FileStatus>> alike : bySchema.entrySet()) {
      Dataset<Row> rows = folders.fill(open(alike.getKey(), alike.getValue()), columns);
      String first = alike.getValue().get(0).getPath().toString();
      usage = usage.plus(SchemaMatch.of(first, rows.schema(), columns, ignoredFields));
      parts.add(convert(rows, columns, valueFormat).queryExecution().toRdd());
    }
    List<String> missing =
        usage.neverFilled().stream().filter(path -> !mayBeAbsent.contains(path)).toList();
    if (!missing.isEmpty()) {
      throw CarbyneException.invalid(
          "The files have no column %s, only %s. Use INSERT ... SELECT to fill or rename it.",
          missing.stream().limit(MAX_LISTED).collect(Collectors.joining(" or ")),
          bySchema.keySet().stream().flatMap(s -> Stream.of(s.fieldNames())).distinct().toList());
    }
    return new Rows(
        spark.sparkContext().union(Scala.seq(parts), parts.get(0).elementClassTag()).toJavaRDD(),
        usage);
  }

  /** The paths of the columns, and of their structs' fields, that some file or folder has. */
  Set<String> fieldsHeld(Schema columns) {
    Set<String> held = new HashSet<>();
    bySchema.keySet().forEach(schema -> held.addAll(SchemaMatch.held(schema, columns)));
    columns.fields().stream().filter(folders::supply).forEach(field -> held.add(field.name()));
    return held;
  }

  private Dataset<Row> open(StructType schema, List<FileStatus> files) {
    // Spark treats every path as a glob, so glob characters are escaped.
    String[] paths =
        files.stream()
            .map(file -> file.getPath().toString().replaceAll("[\\\\*?\\[\\]{}]", "\\\\$0"))
            .toArray(String[]::new);
    return spark
        .read()
        .format(format.name().toLowerCase(Locale.ROOT))
        .schema(schema)
        .option("ignoreCorruptFiles", false)
        .option("ignoreMissingFiles", false)
        .options(
            BorrowedFileSystem.settingsFor(
                files.stream().map(FileStatus::getPath).toList(), Sessions.hadoopSettings(spark)))
        .load(paths);
  }

  private static Dataset<Row> convert(Dataset<Row> rows, Schema columns, ValueFormat valueFormat) {
    Column stored = functions.struct(functions.col("*"));
    List<Column> cells = new ArrayList<>();
    List<Column> faults = new ArrayList<>();
    List<Column> originals = new ArrayList<>();
    for (Field field : columns.fields()) {
      Column given = Conversion.fieldOf(stored, rows.schema(), field);
      Conversion conversion =
          Conversion.of(given, Conversion.typeOf(rows.schema(), field), field, valueFormat);
      cells.add(conversion.value());
      originals.add(given.cast(DataTypes.StringType));
      faults.add(functions.when(conversion.failed(), fault(field, given)));
    }
    Column fault = functions.coalesce(faults.toArray(Column[]::new));
    cells.add(fault);
    cells.add(functions.when(fault.isNotNull(), functions.input_file_name()));
    cells.add(functions.when(fault.isNotNull(), functions.array(originals.toArray(Column[]::new))));
    return rows.select(cells.toArray(Column[]::new));
  }

  private static Column fault(Field field, Column given) {
    Column text = functions.coalesce(given.cast(DataTypes.StringType), functions.lit("null"));
    return functions.concat(
        functions.lit("Column " + field.name() + " has '"),
        functions.left(text, functions.lit(100)),
        functions.lit("', which is not a valid " + field.type() + "."));
  }
}
