package io.carbyne.spark.catalyst.stream;

import io.carbyne.format.CarbyneException;
import io.carbyne.load.value.OptionValues;
import io.carbyne.spark.catalyst.shim.Scala;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.spark.sql.execution.streaming.runtime.FileStreamOptions;

/** The properties of a source of files: those that choose the files, and those that read them. */
final class FolderOptions {
  static final String PATH = "path";
  static final String FORMAT = "format";

  private static final String SUBFOLDERS = "recursiveFileLookup";
  private static final String NAME_PATTERN = "pathGlobFilter";
  private static final String MAX_AGE = "maxFileAge";
  static final String IGNORE_CHANGES = "ignoreChangedFiles";

  private static final List<String> CHOOSING =
      List.of(
          PATH,
          SUBFOLDERS,
          NAME_PATTERN,
          MAX_AGE,
          IGNORE_CHANGES,
          "maxFilesPerTrigger",
          "maxBytesPerTrigger",
          "latestFirst",
          "fileNameOnly",
          "cleanSource",
          "sourceArchiveDir");

  private final Map<String, String> choosing = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, String> reading = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final FileStreamOptions ofSpark;
  private final boolean readsSubfolders;
  private final boolean ignoresChanges;

  FolderOptions(Map<String, String> properties) {
    reading.putAll(properties);
    for (String name : CHOOSING) {
      Optional.ofNullable(reading.remove(name)).ifPresent(value -> choosing.put(name, value));
    }
    if (path().isBlank()) {
      throw CarbyneException.invalid("A source of files needs a folder. Set its property 'path'.");
    }
    ofSpark = new FileStreamOptions(Scala.map(choosing));
    OptionValues values = new OptionValues(choosing);
    readsSubfolders = values.flag(SUBFOLDERS, true);
    ignoresChanges = values.flag(IGNORE_CHANGES, false);
  }

  /** The names that choose files, to suggest for a mistyped one. */
  static List<String> choosingNames() {
    return CHOOSING;
  }

  /** All the others, for the reader of the format. */
  Map<String, String> reading() {
    return reading;
  }

  /** The limits of a batch, its order, and what becomes of a file that has been read. */
  FileStreamOptions ofSpark() {
    return ofSpark;
  }

  String path() {
    return choosing.getOrDefault(PATH, "");
  }

  String namePattern() {
    return choosing.getOrDefault(NAME_PATTERN, "*");
  }

  boolean readsSubfolders() {
    return readsSubfolders;
  }

  boolean ignoresChanges() {
    return ignoresChanges;
  }

  boolean cleansUp() {
    return !choosing.getOrDefault("cleanSource", "off").equalsIgnoreCase("off");
  }

  /** How much older than the newest file another may be. Spark's default of a week loses files. */
  long maxAgeMillis() {
    return choosing.containsKey(MAX_AGE) ? ofSpark.maxFileAgeMs() : Long.MAX_VALUE;
  }
}
