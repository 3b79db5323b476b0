package io.carbyne.dist;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The archive as a user has it: read-only, far from the checkout, and started through a link. */
class ArchiveIT {
  private static final String RELEASE = System.getProperty("release");

  @TempDir static Path root;
  private static Path home;
  private static Map<Path, Long> asUnpacked;

  @TempDir Path work;

  private record Outcome(int exitCode, String out, String err) {
    String results() {
      assertThat(exitCode).as(err).isZero();
      return out;
    }
  }

  @BeforeAll
  static void install() throws Exception {
    Path programs = Files.createDirectory(root.resolve("my programs"));
    home = programs.resolve("carbyne-" + RELEASE);
    execute("tar", "-xzf", System.getProperty("archive"), "-C", programs.toString());
    execute("chmod", "-R", "a-w", home.toString());
    Files.createSymbolicLink(root.resolve("carbyne"), root.relativize(home.resolve("bin/carbyne")));
    asUnpacked = timesOfFiles();
  }

  /** Permissions alone would not stop a test that runs as root. */
  @AfterAll
  static void nothingWasWrittenThere() throws Exception {
    execute("chmod", "-R", "u+w", home.toString());
    assertThat(timesOfFiles()).isEqualTo(asUnpacked);
  }

  @Test
  void itHoldsTheJarsOfEachEngineAndTheirLicences() throws IOException {
    for (String file :
        List.of(
            "spark/carbyne-spark-bundle-VERSION.jar",
            "flink/carbyne-flink-VERSION.jar",
            "hive/carbyne-hive-VERSION.jar",
            "hbase/carbyne-hbase-VERSION-coprocessor.jar",
            "docs/install.md",
            "LICENSE",
            "NOTICE")) {
      assertThat(home.resolve(file.replace("VERSION", RELEASE))).isNotEmptyFile();
    }
    assertThat(home.resolve("licenses/carbyne-cli.txt")).content().contains("spark-sql");
    assertThat(home.resolve("licenses/carbyne-tags.txt")).content().contains("hbase-client");
    for (String program : List.of("cli", "tags")) {
      assertThat(Files.readAllLines(home.resolve("lib/" + program + ".class-path")))
          .allSatisfy(
              jar ->
                  assertThat(home.resolve("lib").resolve(jar))
                      .hasParent(home.resolve("lib"))
                      .isNotEmptyFile());
    }
    if (Boolean.getBoolean("trino.required")) {
      assertThat(home.resolve("trino/carbyne/carbyne-trino-" + RELEASE + ".jar")).isNotEmptyFile();
    }
  }

  @Test
  void bothProgramsGiveTheVersion() throws Exception {
    Outcome expected = new Outcome(0, "Carbyne " + RELEASE + "\n", "");
    assertThat(run(carbyne("--version"))).isEqualTo(expected);
    assertThat(run(carbyne("tags", "--version"))).isEqualTo(expected);
  }

  @Test
  void whatSqlWritesTheOtherCommandsRead() throws Exception {
    String script =
        """
        CREATE TABLE towns (name string) STORED AS carbondata;
        INSERT INTO towns VALUES ('Tromsø');
        SELECT * FROM towns
        """;
    Files.writeString(work.resolve("a script.sql"), script);
    assertThat(run(carbyne("sql", "--format", "csv", "-f", "a script.sql")).results())
        .endsWith("name\nTromsø\n");
    String table = "spark-warehouse/towns";
    assertThat(run(carbyne("cat", table)).results()).contains("Tromsø");
    assertThat(run(carbyne("inspect", table)).results()).contains("Rows: 1");
    assertThat(run(carbyne("verify", table)).results()).contains("sound");
  }

  @Test
  @EnabledIfSystemProperty(
      named = "stock.spark",
      matches = ".+",
      disabledReason = "It needs -Dstock.spark, which .ci/run gives.")
  void theServerFindsItsBundle() throws Exception {
    String port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = Integer.toString(free.getLocalPort());
    }
    Process server =
        carbyne(
                "serve",
                "--spark-home",
                System.getProperty("stock.spark"),
                "--port",
                port,
                "--password-file",
                "password")
            .start();
    try {
      await().atMost(3, MINUTES).until(() -> !server.isAlive() || read("out").contains("\n"));
      assertThat(read("out")).as(read("err")).contains("Listening at");
      assertThat(work.resolve("password")).isNotEmptyFile();
      assertThat(read("err")).doesNotContain("ClassNotFoundException");
    } finally {
      server.destroy();
      server.waitFor();
    }
  }

  @Test
  void aMissingJavaIsNamed() throws Exception {
    ProcessBuilder command = carbyne("--version");
    command.environment().put("JAVA_HOME", work.toString());
    Outcome outcome = run(command);
    assertThat(outcome.exitCode()).isOne();
    assertThat(outcome.err()).contains("Java was not found", "JAVA_HOME");
  }

  /** With a new user's environment. */
  private ProcessBuilder carbyne(String... arguments) {
    ProcessBuilder command = new ProcessBuilder(root.resolve("carbyne").toString());
    command.command().addAll(List.of(arguments));
    Map<String, String> environment = command.environment();
    environment.keySet().retainAll(List.of("PATH"));
    environment.put("HOME", root.resolve("user").toString());
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    // Nothing may still write to that home once the test has ended.
    environment.put("CARBYNE_CDS", "off");
    // These runs end before the optimizing compiler would repay its work.
    environment.put("CARBYNE_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    return command
        .directory(work.toFile())
        .redirectOutput(work.resolve("out").toFile())
        .redirectError(work.resolve("err").toFile());
  }

  private Outcome run(ProcessBuilder command) throws Exception {
    Process process = command.start();
    try {
      assertThat(process.waitFor(5, MINUTES)).as("It ended").isTrue();
      return new Outcome(process.exitValue(), read("out"), read("err"));
    } finally {
      process.destroy();
    }
  }

  private String read(String name) throws IOException {
    return Files.readString(work.resolve(name));
  }

  private static void execute(String... words) throws Exception {
    assertThat(new ProcessBuilder(words).start().waitFor()).as(words[0]).isZero();
  }

  private static Map<Path, Long> timesOfFiles() throws IOException {
    try (Stream<Path> files = Files.walk(home)) {
      return files.collect(toMap(file -> file, file -> file.toFile().lastModified()));
    }
  }
}
