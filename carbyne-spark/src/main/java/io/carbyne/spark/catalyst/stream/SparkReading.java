package io.carbyne.spark.catalyst.stream;

import io.carbyne.core.meta.Names;
import io.carbyne.format.CarbyneException;
import io.carbyne.hadoop.BorrowedFileSystem;
import io.carbyne.spark.catalyst.load.SourcePaths;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.catalyst.shim.Sessions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.avro.AvroOptions;
import org.apache.spark.sql.catalyst.xml.XmlOptions;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Reads a stream's files with Spark's own readers, for formats that LOAD DATA lacks, such as text
 * or XML.
 */
final class SparkReading implements FolderSource.BatchReading {
  /** Spark's options for writing files or guessing their columns, which a source never does. */
  private static final Set<String> NOT_FOR_READING =
      Set.of(
          "compression",
          "rootTag",
          "declaration",
          "arrayElementName",
          "indent",
          "validateName",
          "samplingRatio",
          "inferSchema",
          "prefersDecimal",
          "preferDate",
          "recordName",
          "recordNamespace");

  private final SparkSession spark;
  private final String format;
  private final StructType schema;
  private final FolderOptions options;

  /** A field that matches no column, and the column whose name it nearly has. */
  private record NearMiss(String field, String column) {}

  /** Refuses unknown options, which Spark would ignore. */
  SparkReading(SparkSession spark, String format, StructType schema, FolderOptions options) {
    this.spark = spark;
    this.format = format;
    this.schema = schema;
    this.options = options;
    optionsOf(format).ifPresent(this::refuseOtherOptions);
  }

  /**
   * Returns a format's valid options, or nothing for a third-party format, whose options cannot be
   * known.
   */
  private static Optional<List<String>> optionsOf(String format) {
    return switch (format) {
      case "text" -> Optional.of(List.of("wholetext", "lineSep"));
      case "binaryfile" -> Optional.of(List.of());
      case "xml" -> Optional.of(Scala.list(XmlOptions.getAllOptions()));
      case "avro" -> Optional.of(Scala.list(AvroOptions.getAllOptions()));
      default -> Optional.empty();
    };
  }

  private void refuseOtherOptions(List<String> ofFormat) {
    List<String> valid = new ArrayList<>(ofFormat);
    valid.removeAll(NOT_FOR_READING);
    valid.addAll(FolderOptions.choosingNames());
    for (String name : options.reading().keySet()) {
      Names.among("option of a source of " + format + " files", name, valid);
    }
  }

  @Override
  public Dataset<Row> read(List<FileStatus> files, SourcePaths.Listing folder, String batchId) {
    List<Path> paths = files.stream().map(FileStatus::getPath).toList();
    if (format.equals("xml")) {
      refuseMisspelt(paths);
    }
    return load(reader(paths).schema(schema), paths).to(schema);
  }

  /**
   * Fails if a field's name looks like a misspelt column. One pass finds the names in the entire
   * batch, and files are checked one by one only if a name is suspect.
   */
  private void refuseMisspelt(List<Path> paths) {
    if (nearMisses(fieldsIn(paths), schema, false).findAny().isEmpty()) {
      return;
    }
    for (Path path : paths) {
      NearMiss miss = nearMisses(fieldsIn(List.of(path)), schema, true).findFirst().orElse(null);
      if (miss != null) {
        throw CarbyneException.invalid(
            "%s: The column %s is missing, and %s, which nearly spells it, would be left out. Correct the name or, if the two are different things, give the source a column for each.",
            path, miss.column, miss.field);
      }
    }
  }

  private StructType fieldsIn(List<Path> paths) {
    return load(reader(paths).option("inferSchema", false), paths).schema();
  }

  /**
   * Finds the near misses. {@code onlyMissing} excludes columns that were also found under their
   * correct names.
   */
  private static Stream<NearMiss> nearMisses(DataType found, DataType wanted, boolean onlyMissing) {
    if (!(element(found) instanceof StructType fields)
        || !(element(wanted) instanceof StructType columns)) {
      return Stream.empty();
    }
    List<String> candidates =
        Stream.of(columns.fieldNames())
            .filter(name -> !onlyMissing || find(fields, name).isEmpty())
            .toList();
    return Stream.of(fields.fields())
        .flatMap(
            field ->
                find(columns, field.name())
                    .map(column -> nearMisses(field.dataType(), column.dataType(), onlyMissing))
                    .orElseGet(
                        () ->
                            Names.closest(field.name(), candidates).stream()
                                .map(column -> new NearMiss(field.name(), column))));
  }

  private static DataType element(DataType type) {
    return type instanceof ArrayType array ? element(array.elementType()) : type;
  }

  private static Optional<StructField> find(StructType struct, String name) {
    return Stream.of(struct.fields()).filter(it -> it.name().equalsIgnoreCase(name)).findFirst();
  }

  private DataFrameReader reader(List<Path> paths) {
    DataFrameReader reader =
        spark
            .read()
            .format(format)
            // By default, Spark's XML parser would turn a malformed record into nulls.
            .option("mode", "FAILFAST")
            .options(options.reading())
            .options(BorrowedFileSystem.settingsFor(paths, Sessions.hadoopSettings(spark)))
            .option("__globPaths__", false);
    FolderListing folder = new FolderListing(spark, options);
    // Folders such as day=1 below the base supply columns, which Spark puts last.
    return folder.isGlob() ? reader : reader.option("basePath", folder.root().toString());
  }

  private static Dataset<Row> load(DataFrameReader reader, List<Path> paths) {
    return reader.load(paths.stream().map(Path::toString).toArray(String[]::new));
  }
}
