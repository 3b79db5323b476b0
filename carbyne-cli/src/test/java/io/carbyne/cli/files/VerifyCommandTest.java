package io.carbyne.cli.files;

import static io.carbyne.cli.testing.Outcome.ofCarbyne;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.cli.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VerifyCommandTest {
  @TempDir Path warehouse;
  private Towns towns;

  @BeforeEach
  void load() {
    towns = new Towns(warehouse);
  }

  @Test
  void aSoundTableSaysSo() {
    assertThat(ofCarbyne("verify", towns.folder).results()).startsWith("The log and 4 files of ");
    ofCarbyne("verify", warehouse).assertFailsWith("not a Carbyne table", "towns");
  }

  @Test
  void aFlippedBitAnywhereNamesItsFile() throws IOException {
    List<Path> files;
    try (Stream<Path> paths = Files.walk(towns.folder)) {
      // The hint is only a copy, and readers ignore a damaged one.
      files = paths.filter(file -> Files.isRegularFile(file) && !file.endsWith("latest")).toList();
    }
    assertThat(files).hasSize(7);
    for (Path file : files) {
      byte[] sound = Files.readAllBytes(file);
      for (int at = 0; at < sound.length; at += 7) {
        byte[] flipped = sound.clone();
        flipped[at] ^= 4;
        Files.write(file, flipped);
        Outcome outcome = ofCarbyne("verify", towns.folder);
        outcome.assertFailsWith("is damaged");
        assertThat(outcome.out()).as("byte %s", at).contains(file.toString()).hasLineCount(1);
      }
      Files.write(file, sound);
    }
  }

  @Test
  void onlyTheAffectedSegmentIsNamed() throws IOException {
    Path file = towns.firstFile();
    Files.delete(file);
    assertThat(ofCarbyne("verify", towns.folder).out())
        .startsWith("Segment 0: There is no file " + file)
        .hasLineCount(1);
    towns.deleteSegments("0");
    assertThat(ofCarbyne("verify", towns.folder).out()).startsWith("Segment 0 (deleted): ");
  }
}
