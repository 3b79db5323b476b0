package io.carbyne.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.cli.testing.Outcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is refused before any server starts. The Spark here notes how it was called, and ends. */
class ServeCommandTest {
  private static final String SUBMIT =
      """
      #!/bin/sh
      printf '%s\\n' "$@" >"$SPARK_HOME/arguments"
      echo "password=$CARBYNE_SERVER_PASSWORD token=$SPARK_CONNECT_AUTHENTICATE_TOKEN" >"$SPARK_HOME/secrets"
      exit 1
      """;

  @TempDir Path home;
  private Path thriftServer;

  @BeforeEach
  void installSpark() throws IOException {
    Path script = Files.createDirectory(home.resolve("bin")).resolve("spark-submit");
    assertThat(Files.writeString(script, SUBMIT).toFile().setExecutable(true)).isTrue();
    Files.createFile(home.resolve("bundle.jar"));
    thriftServer =
        Files.createDirectory(home.resolve("jars"))
            .resolve("spark-hive-thriftserver_2.13-4.1.2.jar");
    Files.createFile(thriftServer);
  }

  private Outcome serve(Object... arguments) {
    List<Object> words =
        new ArrayList<>(
            List.of("serve", "--spark-home", home, "--bundle", home.resolve("bundle.jar")));
    words.addAll(List.of(arguments));
    if (!words.contains("--port")) {
      words.addAll(List.of("--port", freePort()));
    }
    return Outcome.ofCarbyne(words.toArray());
  }

  private static int freePort() {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return free.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the arguments that Spark was started with. */
  private String start(Object... arguments) throws IOException {
    serve(arguments).assertFailsWith("Spark ended before it listened");
    return Files.readString(home.resolve("arguments"));
  }

  private void writeConf(String name, String text) throws IOException {
    Files.writeString(Files.createDirectories(home.resolve("conf")).resolve(name), text);
  }

  @ParameterizedTest
  @CsvSource({
    "--conf hive.server2.authentication=none, add --no-password",
    "--conf spark.hive.server2.authentication=NOSASL, add --no-password",
    "--conf hive.server2.authentication=LADP, 'KERBEROS, LDAP'",
    "--conf hive.server2.authentication=LDAP --no-password, contradicts",
    "--conf hive.server2.use.SSL=true --no-tls, contradicts",
    "--conf hive.server2.custom.authentication.class=Mine, would not be used",
    "--no-password --password-file unused, Leave it out",
    "--conf hive.server2.keystore.password=x, hive-site.xml",
    "--conf spark.connect.authenticate.token=x, spark-defaults.conf",
    "--conf spark.hadoop.fs.s3a.secret.key=x, spark-defaults.conf",
    "--conf spark.plugins=org.apache.spark.sql.connect.SparkConnectPlugin, Add --connect-port",
    "--master local-cluster[1], spark.authenticate=false",
    "--conf spark.hadoop.hive.server2.thrift.bind.host=0.0.0.0, Use --host",
    "--conf hive.server2.transport.mode=http, cannot be changed",
    "--conf spark.connect.grpc.binding.address=0.0.0.0, has no TLS",
    "--conf spark.driver.bindAddress=0.0.0.0, cannot be changed",
    "--conf hive.server2.enable.doAs=true, as the server",
    "--conf spark.ui.enabled=true, spark.ui.filters",
    "--conf fs.s3a.region=x, spark.hadoop.fs.s3a.region",
    "--port 0, 1 to 65535"
  })
  void anUnsafeOrMalformedSettingIsRefused(String line, String words) {
    serve((Object[]) line.split(" ", -1)).assertFailsWith(words);
  }

  /** With no bundle, even a command that passes these checks ends before it opens a port. */
  @ParameterizedTest
  @CsvSource({
    "--master local, add --no-tls",
    "--conf hive.server2.authentication=LDAP, add --no-tls",
    "--conf hive.server2.authentication=CUSTOM --conf hive.server2.use.SSL=yes, add --no-tls",
    "--no-password --no-tls, Leave out --no-password",
    "--no-tls, bundle was not found",
    "--conf hive.server2.use.SSL=true, bundle was not found",
    "--conf hive.server2.authentication=KERBEROS, bundle was not found"
  })
  void offLoopbackPasswordsNeedTls(String line, String words) throws IOException {
    Files.delete(home.resolve("bundle.jar"));
    serve((Object[]) ("--host 0.0.0.0 " + line).split(" ", -1)).assertFailsWith(words);
  }

  @Test
  void thePasswordIsMadeOnceKeptPrivateAndPassedOnlyInTheEnvironment() throws IOException {
    Path file = home.resolve("new/password");
    String arguments = start("--password-file", file, "--connect-port", freePort());
    String password = Files.readString(file).strip();
    assertThat(password).matches("[0-9a-f]{48}");
    assertThat(Files.getPosixFilePermissions(file))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(arguments)
        .contains("authentication=CUSTOM\n", "spark.authenticate=true\n")
        .doesNotContain(password);
    assertThat(home.resolve("secrets")).hasContent("password=%1$s token=%1$s".formatted(password));

    start("--password-file", file, "--connect-port", freePort(), "--no-token");
    assertThat(home.resolve("secrets")).hasContent("password=%s token=".formatted(password));
    assertThat(start("--password-file", file, "--connect-port", freePort(), "--no-password"))
        .contains("authentication=NONE\n");
    assertThat(home.resolve("secrets")).hasContent("password= token=" + password);

    start("--password-file", home.resolve("another"));
    assertThat(home.resolve("secrets")).content().doesNotContain(password);
  }

  @Test
  void aPasswordFileThatIsNoSecretIsRefused() throws IOException {
    Path file = Files.writeString(home.resolve("password"), "long-enough-to-pass\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
    serve("--password-file", file).assertFailsWith("Other users", "chmod 600");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    for (String text : List.of("", "short", "two-long-enough\nlines-of-text", "x".repeat(5000))) {
      serve("--password-file", Files.writeString(file, text)).assertFailsWith("12 to 1000");
    }
    serve("--password-file", home).assertFailsWith("not a file");
    serve("--password-file", file.resolve("below")).assertFailsWith("cannot be made");
    assertThat(home.resolve("arguments")).doesNotExist();
  }

  @Test
  void sparksFilesCanChooseAnotherCheckButNotNone() throws IOException {
    Path file = home.resolve("password");
    writeConf(
        "hive-site.xml",
        "<configuration><property><name>hive.server2.authentication</name><value>ldap</value></property></configuration>");
    assertThat(start()).contains("authentication=LDAP\n");
    writeConf(
        "spark-defaults.conf",
        "spark.hadoop.hive.server2.authentication NONE\nspark.authenticate false");
    assertThat(start("--password-file", file))
        .contains("authentication=CUSTOM\n", "spark.authenticate=true\n");
    writeConf("spark-defaults.conf", "spark.connect.authenticate.token other");
    serve("--password-file", file, "--connect-port", freePort())
        .assertFailsWith("Remove spark.connect.authenticate.token");
  }

  @Test
  void aTakenPortAndAMissingSparkAreNamed() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      serve("--port", taken.getLocalPort())
          .assertFailsWith("Port " + taken.getLocalPort(), "Choose another");
    }
    Outcome.ofCarbyne("serve", "--spark-home", home.resolve("none"))
        .assertFailsWith("spark-submit", "SPARK_HOME");
    Files.move(thriftServer, thriftServer.resolveSibling("spark-hive-thriftserver_2.12-3.5.1.jar"));
    serve().assertFailsWith("no Thrift server of Spark 4.1");
  }

  @Test
  void sparksOwnScriptCannotMoveTheServer() throws IOException {
    writeConf("spark-env.sh", "export HIVE_SERVER2_THRIFT_BIND_HOST=127.0.0.2\n");
    serve().assertFailsWith("spark-env.sh", "use --host");
  }

  @Test
  void offLoopbackKerberosEncryptsUnlessToldOtherwise() {
    String protection = "hive.server2.thrift.sasl.qop";
    Map<String, String> kerberos = Map.of("hive.server2.authentication", "KERBEROS");
    InetSocketAddress everywhere = new InetSocketAddress("0.0.0.0", 0);
    UserSettings silent = new UserSettings(kerberos, Map.of());
    assertThat(new Access(new AccessOptions(), silent, everywhere, false).settings())
        .containsEntry(protection, "auth-conf");
    UserSettings chosen = new UserSettings(kerberos, Map.of(protection, "auth"));
    assertThat(new Access(new AccessOptions(), chosen, everywhere, false).settings())
        .doesNotContainKey(protection);
  }
}
