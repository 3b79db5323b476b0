package io.carbyne.load;

import io.carbyne.core.meta.Names;
import io.carbyne.core.meta.TableProperties;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.storage.Storage;
import io.carbyne.load.csv.CsvOptions;
import io.carbyne.load.source.BadRecordAction;
import io.carbyne.load.value.OptionValues;
import io.carbyne.load.value.ValueFormat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The options of a load, by their names in upper case. */
public final class LoadOptions {
  private static final String FORMAT = "FORMAT";
  private static final String ACTION = "BAD_RECORDS_ACTION";
  private static final String BAD_RECORD_PATH = "BAD_RECORD_PATH";
  private static final String LOGGER_ENABLE = "BAD_RECORDS_LOGGER_ENABLE";
  private static final String IGNORE_FIELDS = "IGNORE_FIELDS";
  private static final String LABEL = "LABEL";
  private static final Set<String> OF_ANY_FORMAT =
      Set.of(
          FORMAT,
          ACTION,
          BAD_RECORD_PATH,
          LOGGER_ENABLE,
          IGNORE_FIELDS,
          LABEL,
          TableProperties.SORT_SCOPE,
          TableProperties.GLOBAL_SORT_PARTITIONS);

  /** The options of all formats. */
  public static final Set<String> NAMES = union(OF_ANY_FORMAT, CsvOptions.NAMES);

  private final Map<String, String> given;
  private final Function<String, Optional<String>> defaults;
  private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Format format;

  /** The format of a load's files. */
  public enum Format {
    CSV,
    PARQUET,
    ORC,
    JSON;

    public boolean isText() {
      return this == CSV || this == JSON;
    }

    /** The options that apply to this format but not to all. */
    public Set<String> options() {
      return switch (this) {
        case CSV -> CsvOptions.NAMES;
        case JSON -> union(ValueFormat.NAMES, Set.of("MULTILINE", "ENCODING"));
        case PARQUET, ORC -> Set.of();
      };
    }

    /** The format that a file's suffix names, in any letter case, or else CSV. */
    public static Format ofFile(String name) {
      int dot = name.lastIndexOf('.');
      return switch (name.substring(Math.max(0, dot)).toLowerCase(Locale.ROOT)) {
        case ".parquet" -> PARQUET;
        case ".orc" -> ORC;
        case ".json", ".jsonl", ".ndjson" -> JSON;
        default -> CSV;
      };
    }
  }

  /**
   * Checks the names of the options that a statement gave.
   *
   * @param defaults the value of an option that the statement leaves out, by its name
   */
  public LoadOptions(
      List<Map.Entry<String, String>> given, Function<String, Optional<String>> defaults) {
    this.given = Names.valuesByName("option", given, name -> name.toUpperCase(Locale.ROOT));
    this.defaults = defaults;
    format = Names.parse(FORMAT, this.given.getOrDefault(FORMAT, "csv"), Format.class);
    Set<String> valid = union(OF_ANY_FORMAT, format.options());
    for (String name : this.given.keySet()) {
      if (NAMES.contains(name) && !valid.contains(name)) {
        throw CarbyneException.invalid("%s does not apply to %s files. Remove it.", name, format);
      } else if (!valid.contains(name)) {
        throw Names.unknown("load option", name, valid);
      }
    }
    valid.stream()
        .filter(LoadOptions::mayHaveDefault)
        .forEach(name -> defaults.apply(name).ifPresent(value -> values.put(name, value)));
    values.putAll(this.given);
  }

  /**
   * Whether a session may set a default for this option. A label identifies one load, and the
   * format depends on the files, so those two have no default.
   */
  public static boolean mayHaveDefault(String name) {
    return !name.equals(FORMAT) && !name.equals(LABEL);
  }

  /**
   * These options, with the format that the files' suffixes name unless FORMAT was given.
   *
   * @param files their paths, without the suffix of any compression
   */
  public LoadOptions forFiles(List<String> files) {
    if (given.containsKey(FORMAT) || files.isEmpty()) {
      return this;
    }
    Format first = Format.ofFile(files.get(0));
    for (String file : files) {
      if (Format.ofFile(file) != first) {
        throw CarbyneException.invalid(
            "By their names, %s is %s but %s is %s. Choose the files of one format with a glob or,"
                + " if all have the same one, give FORMAT.",
            files.get(0), first, file, Format.ofFile(file));
      }
    }
    List<Map.Entry<String, String>> more = new ArrayList<>(given.entrySet());
    more.add(Map.entry(FORMAT, first.name()));
    return new LoadOptions(more, defaults);
  }

  public Map<String, String> values() {
    return Collections.unmodifiableMap(values);
  }

  /** Returns the format, which is CSV unless FORMAT or {@link #forFiles} chose another. */
  public Format format() {
    return format;
  }

  public Optional<String> label() {
    return Optional.ofNullable(values.get(LABEL));
  }

  /**
   * Returns how this load treats bad records. The function opens the storage of a path that the
   * user gave.
   */
  public BadRecords badRecords(Function<String, Storage> storages) {
    BadRecordAction action =
        Names.parse(ACTION, values.getOrDefault(ACTION, "FAIL"), BadRecordAction.class);
    String path = values.getOrDefault(BAD_RECORD_PATH, "");
    boolean redirects = action == BadRecordAction.REDIRECT;
    // A statement that sets BAD_RECORD_PATH turns logging on by default.
    boolean written =
        new OptionValues(values).flag(LOGGER_ENABLE, given.containsKey(BAD_RECORD_PATH))
            || redirects;
    // Under FAIL the error itself shows the bad record, so no folder is needed.
    if (written && path.isBlank() && action != BadRecordAction.FAIL) {
      throw CarbyneException.invalid(
          "%s needs a folder for the bad records. Name one in %s.",
          redirects ? action : LOGGER_ENABLE, BAD_RECORD_PATH);
    }
    return new BadRecords(
        action,
        written && !path.isBlank() ? storages.apply(path) : null,
        UUID.randomUUID().toString());
  }

  private static Set<String> union(Set<String> some, Set<String> others) {
    return Stream.concat(some.stream(), others.stream()).collect(Collectors.toUnmodifiableSet());
  }
}
