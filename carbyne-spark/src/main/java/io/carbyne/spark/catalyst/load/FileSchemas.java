package io.carbyne.spark.catalyst.load;

import static org.apache.parquet.format.converter.ParquetMetadataConverter.SKIP_ROW_GROUPS;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.hadoop.BorrowedFileSystem;
import io.carbyne.load.LoadOptions;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.orc.OrcFile;
import org.apache.parquet.hadoop.Footer;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.execution.datasources.orc.OrcUtils;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat$;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFooterReader;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Reads the schemas of Parquet and ORC files from their footers. A column that its writer left
 * untyped, as pyarrow does when a column holds only nulls, gets the type void.
 */
final class FileSchemas {
  /** Without this setting, Spark reads an untyped column as integers. */
  private static final String RESPECT_UNTYPED =
      "spark.sql.parquet.reader.respectUnknownTypeAnnotation.enabled";

  private FileSchemas() {}

  static StructType read(HadoopFile file, LoadOptions.Format format) {
    Path path = new Path(file.uri());
    Configuration hadoop = BorrowedFileSystem.configured(path, file.settings().value().value());
    try {
      return (format == LoadOptions.Format.ORC ? orc(path, hadoop) : parquet(path, hadoop))
          .asNullable();
    } catch (Exception e) {
      // Spark's own errors, such as for an unsupported type, say more than ours could.
      String problem =
          e instanceof SparkThrowable
              ? "cannot be read by Spark."
              : "is damaged, or is not %s. Move it, or name the others with a glob."
                  .formatted(format);
      throw new CarbyneException(
          ErrorCode.INVALID_ARGUMENT, "%s %s %s".formatted(path, problem, e.getMessage()), e);
    }
  }

  private static StructType orc(Path path, Configuration hadoop) throws IOException {
    try (org.apache.orc.Reader file = OrcFile.createReader(path, OrcFile.readerOptions(hadoop))) {
      return OrcUtils.toCatalystSchema(file.getSchema());
    }
  }

  private static StructType parquet(Path path, Configuration hadoop) throws IOException {
    SQLConf settings = new SQLConf();
    hadoop.getValByRegex("^spark\\.sql\\.(legacy\\.)?parquet\\.").forEach(settings::setConfString);
    settings.setConfString(RESPECT_UNTYPED, "true");
    Footer footer =
        new Footer(
            path,
            ParquetFooterReader.readFooter(
                HadoopInputFile.fromPath(path, hadoop), SKIP_ROW_GROUPS));
    return ParquetFileFormat$.MODULE$.readSchemaFromFooter(
        footer, new ParquetToSparkSchemaConverter(settings));
  }

  /**
   * Merges files' schemas into the columns of one table. A column that is untyped in every file
   * becomes a string.
   */
  static StructType merge(Collection<StructType> schemas) {
    DataType merged = new StructType();
    for (StructType schema : schemas) {
      merged = merge(merged, schema, "");
    }
    return (StructType) typed(merged);
  }

  private static DataType merge(DataType one, DataType other, String path) {
    if (one instanceof StructType first && other instanceof StructType second) {
      Map<String, StructField> fields = new LinkedHashMap<>();
      for (StructType struct : List.of(first, second)) {
        for (StructField field : struct.fields()) {
          String inner = (path.isEmpty() ? "" : path + ".") + field.name();
          fields.merge(
              field.name().toLowerCase(Locale.ROOT),
              field,
              (old, added) -> retyped(old, merge(old.dataType(), added.dataType(), inner)));
        }
      }
      return new StructType(fields.values().toArray(StructField[]::new));
    } else if (one instanceof ArrayType first && other instanceof ArrayType second) {
      return new ArrayType(merge(first.elementType(), second.elementType(), path), true);
    } else if (one instanceof MapType first && other instanceof MapType second) {
      return new MapType(
          merge(first.keyType(), second.keyType(), path),
          merge(first.valueType(), second.valueType(), path),
          true);
    } else if (one instanceof NullType || other instanceof NullType || one.equals(other)) {
      return one instanceof NullType ? other : one;
    }
    throw CarbyneException.invalid(
        "The files give the column %s different types, %s and %s. Create the table with the type"
            + " that you want, and load without CREATE_TABLE.",
        path, one.sql(), other.sql());
  }

  private static DataType typed(DataType type) {
    if (type instanceof StructType struct) {
      return new StructType(
          Arrays.stream(struct.fields())
              .map(field -> retyped(field, typed(field.dataType())))
              .toArray(StructField[]::new));
    } else if (type instanceof ArrayType array) {
      return new ArrayType(typed(array.elementType()), true);
    } else if (type instanceof MapType map) {
      return new MapType(typed(map.keyType()), typed(map.valueType()), true);
    }
    return type instanceof NullType ? DataTypes.StringType : type;
  }

  private static StructField retyped(StructField field, DataType type) {
    return new StructField(field.name(), type, true, field.metadata());
  }
}
