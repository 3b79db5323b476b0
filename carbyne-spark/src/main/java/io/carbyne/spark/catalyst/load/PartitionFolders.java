package io.carbyne.spark.catalyst.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.load.value.FolderValues;
import java.net.URI;
import java.net.URLDecoder;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * The columns that partition folders, such as {@code day=2024-03-01}, supply. Spark's own partition
 * discovery is not used, because it turns 007 into a number, fails on an empty value, and reads
 * each escaped byte of UTF-8 as a character.
 */
final class PartitionFolders {
  private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})+");

  /** The partition columns' names, outermost first. */
  private final List<String> names = new ArrayList<>();

  private final Map<String, Set<String>> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private final int rootDepth;

  private record Folder(String column, @Nullable String value) {}

  PartitionFolders(SourcePaths.Listing listing) {
    List<List<String>> paths =
        listing.files().stream().map(file -> foldersOf(file.getPath())).distinct().toList();
    rootDepth = Math.min(rootDepthOf(paths), listing.depth());
    for (List<String> path : paths) {
      for (Folder folder : parse(path, rootDepth)) {
        if (!values.containsKey(folder.column)) {
          names.add(folder.column);
        }
        Set<String> seen = values.computeIfAbsent(folder.column, column -> new HashSet<>());
        Optional.ofNullable(folder.value).ifPresent(seen::add);
      }
    }
  }

  /**
   * Counts the folders in the path of the data set's root, which is the last folder that all files
   * share and that is not a partition. For example, {@code day} in {@code /copies/day=1/orders} is
   * not a column, unless INPATH names a folder above it.
   */
  private static int rootDepthOf(List<List<String>> paths) {
    List<String> first = paths.get(0);
    int shared = first.size();
    for (List<String> path : paths) {
      while (shared > path.size() || !path.subList(0, shared).equals(first.subList(0, shared))) {
        shared--;
      }
    }
    while (shared > 0 && isPartition(first.get(shared - 1))) {
      shared--;
    }
    return shared;
  }

  /**
   * Returns the partition columns. A column is a string, unless all its values print exactly the
   * same as an integer or as a date.
   */
  List<StructField> levels() {
    return names.stream()
        .map(
            name ->
                DataTypes.createStructField(
                    name, typeOf(values.getOrDefault(name, Set.of())), true))
        .toList();
  }

  private static DataType typeOf(Set<String> texts) {
    if (roundTrips(texts, Integer::valueOf)) {
      return DataTypes.IntegerType;
    } else if (roundTrips(texts, Long::valueOf)) {
      return DataTypes.LongType;
    }
    return roundTrips(texts, LocalDate::parse) ? DataTypes.DateType : DataTypes.StringType;
  }

  private static boolean roundTrips(Set<String> texts, Function<String, Object> parser) {
    try {
      return !texts.isEmpty()
          && texts.stream().allMatch(text -> parser.apply(text).toString().equals(text));
    } catch (NumberFormatException | DateTimeException e) {
      return false;
    }
  }

  /**
   * Returns the values that a file's folders supply. If two folders name the same column, the inner
   * one wins.
   */
  FolderValues of(Path file) {
    return new FolderValues(valuesOf(file, rootDepth));
  }

  private static Map<String, @Nullable String> valuesOf(Path file, int rootDepth) {
    Map<String, @Nullable String> texts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    parse(foldersOf(file), rootDepth).forEach(folder -> texts.put(folder.column, folder.value));
    return texts;
  }

  /** Returns the partition columns that the load neither reads nor was told to ignore. */
  List<String> leftOut(Schema wanted, Set<String> ignored) {
    return names.stream()
        .filter(name -> wanted.fields().stream().noneMatch(f -> f.name().equalsIgnoreCase(name)))
        .filter(name -> !ignored.contains(name.toLowerCase(Locale.ROOT)))
        .toList();
  }

  boolean supply(Field column) {
    return values.containsKey(column.name()) && !column.type().isNested();
  }

  /**
   * Adds the partition columns, taking a value from the folder's name wherever the file has none.
   */
  Dataset<Row> fill(Dataset<Row> rows, Schema wanted) {
    for (Field field : wanted.fields()) {
      if (supply(field)) {
        Column text =
            functions
                .udf(new ValueOfFile(field.name(), rootDepth), DataTypes.StringType)
                .apply(functions.input_file_name());
        Optional<StructField> stored = Conversion.find(rows.schema(), field);
        rows =
            rows.withColumn(
                stored.map(StructField::name).orElse(field.name()),
                stored.map(column -> orElse(column, text)).orElse(text));
      }
    }
    return rows;
  }

  /**
   * Uses the file's value, or else the folder's. Some writers store the partition column in the
   * files too, and they name the folder of nulls NULL or null.
   */
  private static Column orElse(StructField stored, Column text) {
    Column named = functions.not(text.isin("NULL", "null"));
    if (stored.dataType() instanceof NullType) {
      return functions.when(named, text);
    }
    Column misfit =
        functions.format_string(
            "The folder %s=%s does not suit the type that the column has in its files. Rename it.",
            functions.lit(stored.name()), text);
    return functions.coalesce(
        functions.col(QuotingUtils.quoteIdentifier(stored.name())),
        functions.when(
            named,
            functions.coalesce(text.try_cast(stored.dataType()), functions.raise_error(misfit))));
  }

  private static List<String> foldersOf(Path file) {
    return List.of(file.getParent().toUri().getPath().substring(1).split(Path.SEPARATOR, 0));
  }

  private static boolean isPartition(String folder) {
    return folder.indexOf('=') > 0;
  }

  private static List<Folder> parse(List<String> path, int rootDepth) {
    return path.stream()
        .skip(rootDepth)
        .filter(PartitionFolders::isPartition)
        .map(name -> name.split("=", 2))
        .map(
            sides ->
                new Folder(
                    unescape(sides[0]),
                    sides[1].equals(ExternalCatalogUtils.DEFAULT_PARTITION_NAME())
                        ? null
                        : unescape(sides[1])))
        .toList();
  }

  /**
   * Decodes percent escapes. A plus sign, and a percent sign that starts no escape, are kept as
   * they are.
   */
  private static String unescape(String name) {
    return ESCAPES
        .matcher(name)
        .replaceAll(run -> Matcher.quoteReplacement(URLDecoder.decode(run.group(), UTF_8)));
  }

  /**
   * Gives a partition column's value for a file. It is called for every row, so it caches the last
   * file's value. Each task has its own copy.
   */
  private static final class ValueOfFile implements UDF1<String, @Nullable String> {
    private static final long serialVersionUID = 1;

    private final String column;
    private final int rootDepth;
    private String file = "";
    private @Nullable String value;

    ValueOfFile(String column, int rootDepth) {
      this.rootDepth = rootDepth;
      this.column = column;
    }

    @Override
    public @Nullable String call(String uri) {
      if (!uri.equals(file)) {
        file = uri;
        value = valuesOf(new Path(URI.create(uri)), rootDepth).get(column);
      }
      return value;
    }
  }
}
