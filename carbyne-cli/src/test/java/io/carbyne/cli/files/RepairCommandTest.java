package io.carbyne.cli.files;

import static io.carbyne.cli.testing.Outcome.ofCarbyne;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RepairCommandTest {
  @TempDir Path warehouse;

  @Test
  void aDamagedNewestEntryIsPutBackOrElseReportedAsLost() throws IOException {
    Path folder = new Towns(warehouse).folder;
    Path newest = folder.resolve("_log/0000000000000000002");
    Files.writeString(newest, "torn");
    ofCarbyne("cat", folder).assertFailsWith("carbyne repair");

    assertThat(ofCarbyne("repair", folder, "--dry-run").results()).contains("would be put back");
    assertThat(ofCarbyne("repair", folder).results()).contains("No commit is lost");

    Files.writeString(newest, "torn");
    Files.delete(folder.resolve("_log/latest"));
    assertThat(ofCarbyne("repair", folder).results())
        .contains("Version 2: its entry is damaged", "has the rows of version 1");
    assertThat(ofCarbyne("verify", folder).results()).contains("are sound");
  }
}
