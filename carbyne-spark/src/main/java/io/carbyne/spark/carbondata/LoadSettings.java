package io.carbyne.spark.carbondata;

import static java.util.Map.entry;

import io.carbyne.load.LoadOptions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The session's settings that give load options their defaults, under CarbonData's names. */
public final class LoadSettings {
  /**
   * CarbonData's other settings for an option's default. If several are set, the first in the list
   * wins.
   */
  private static final Map<String, List<String>> ALIASES =
      Map.ofEntries(
          entry("BAD_RECORDS_ACTION", List.of("carbon.bad.records.action")),
          entry("BAD_RECORD_PATH", List.of("carbon.badRecords.location")),
          entry("BINARY_DECODER", List.of("carbon.binary.decoder")),
          entry("COMPLEX_DELIMITER_LEVEL_1", List.of("carbon.complex.delimiter.level.1")),
          entry("COMPLEX_DELIMITER_LEVEL_2", List.of("carbon.complex.delimiter.level.2")),
          entry("COMPLEX_DELIMITER_LEVEL_3", List.of("carbon.complex.delimiter.level.3")),
          entry("COMPLEX_DELIMITER_LEVEL_4", List.of("carbon.complex.delimiter.level.4")),
          entry("DATEFORMAT", List.of("carbon.options.date.format", "carbon.date.format")),
          entry("GLOBAL_SORT_PARTITIONS", List.of("carbon.load.global.sort.partitions")),
          entry("SKIP_EMPTY_LINE", List.of("carbon.skip.empty.line")),
          entry("SORT_SCOPE", List.of("carbon.load.sort.scope")),
          entry(
              "TIMESTAMPFORMAT",
              List.of("carbon.options.timestamp.format", "carbon.timestamp.format")));

  /** The values by which CarbonData says that an option has no default. */
  private static final Map<String, String> UNSET =
      Map.of(
          "BINARY_DECODER",
          "",
          "DATEFORMAT",
          "",
          "TIMESTAMPFORMAT",
          "",
          "GLOBAL_SORT_PARTITIONS",
          "0");

  /** Every setting that a load honours. */
  public static final Set<String> KEYS =
      LoadOptions.NAMES.stream()
          .filter(LoadOptions::mayHaveDefault)
          .flatMap(LoadSettings::keysOf)
          .collect(Collectors.toUnmodifiableSet());

  private LoadSettings() {}

  /**
   * Returns the default that a session's settings give an option.
   *
   * @param session looks up a setting's value by its key
   */
  public static Optional<String> defaultOf(
      String option, Function<String, Optional<String>> session) {
    return keysOf(option)
        .map(session)
        .flatMap(Optional::stream)
        .filter(value -> !value.equals(UNSET.get(option)))
        .findFirst();
  }

  private static Stream<String> keysOf(String option) {
    return Stream.concat(
        Stream.of("carbon.options." + option.toLowerCase(Locale.ROOT).replace('_', '.')),
        ALIASES.getOrDefault(option, List.of()).stream());
  }
}
