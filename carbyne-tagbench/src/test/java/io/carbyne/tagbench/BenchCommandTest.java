package io.carbyne.tagbench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.cli.console.Console;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import org.junit.jupiter.api.Test;

class BenchCommandTest {
  @Test
  void theContendersAgree() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Console console = new Console(InputStream.nullInputStream(), out, out);

    int exitCode = Main.run(console, "bench", "--users", "3000", "--tags", "100");

    assertThat(out.toString(UTF_8))
        .contains("Loaded 3,000 users", "fetching the bitmaps", "filtered scan");
    assertThat(exitCode).isZero();
  }
}
