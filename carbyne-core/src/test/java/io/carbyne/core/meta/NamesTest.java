package io.carbyne.core.meta;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamesTest {
  private static final List<String> VALID = List.of("id", "day", "HOURS", "versionAsOf");

  @ParameterizedTest
  @CsvSource({"dya, day", "idd, id", "hour, HOURS", "VERSIONASOFF, versionAsOf", "Day, day"})
  void aSlipOfTheKeyboardGetsASuggestion(String typed, String meant) {
    assertThat(Names.unknown("thing", typed, VALID)).hasMessageEndingWith("'" + meant + "'?");
  }

  @ParameterizedTest
  @CsvSource({"cluster_by", "x", "ip", "colour", "version"})
  void aDifferentWordIsNearNothing(String typed) {
    assertThat(Names.closest(typed, VALID)).isEmpty();
  }

  @Test
  void aFewChoicesAreListedWhenNoneIsClose() {
    assertThat(Names.unknown("unit", "cluster_by", List.of("HOURS", "DAYS")))
        .hasMessage("There is no unit 'cluster_by'. Choose from 'DAYS', 'HOURS'.");
  }
}
