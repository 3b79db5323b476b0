package io.carbyne.spark.catalyst.stream;

import io.carbyne.format.CarbyneException;
import io.carbyne.load.value.OptionValues;
import io.carbyne.spark.catalyst.shim.Scala;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.spark.sql.execution.streaming.runtime.FileStreamOptions;

/**
 * A file source's properties, divided into those that select files and those that say how to parse
 * them.
 */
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

  /** Returns the names of the properties that select files, as suggestions for a mistyped name. */
  static List<String> choosingNames() {
    return CHOOSING;
  }

  /** Returns the properties that do not select files, which go to the format's reader. */
  Map<String, String> reading() {
    return reading;
  }

  /**
   * Returns the options that Spark parses: a batch's limits, the order of files, and the clean-up
   * of files that have been read.
   */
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

  /**
   * Returns how much older than the newest file a file may be. There is no limit unless one is set,
   * because Spark's default of a week loses files.
   */
  long maxAgeMillis() {
    return choosing.containsKey(MAX_AGE) ? ofSpark.maxFileAgeMs() : Long.MAX_VALUE;
  }
}
