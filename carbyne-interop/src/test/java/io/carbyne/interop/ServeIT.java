package io.carbyne.interop;

import static io.carbyne.core.testing.SharedTable.idsWhere;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.carbyne.core.testing.DocProgram;
import io.carbyne.core.testing.SharedTable;
import io.carbyne.spark.testing.TestSpark;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.FutureTask;
import javax.tools.ToolProvider;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** One real {@code carbyne serve}, with its default protections, and Spark's own clients. */
@EnabledIfSystemProperty(
    named = "stock.spark",
    matches = ".+",
    disabledReason =
        "Needs a Spark 4.1 distribution: pass -Dstock.spark=SPARK_HOME, as .ci/run does")
class ServeIT {
  @TempDir static Path folder;
  private static Server server;
  private static String password;

  @BeforeAll
  static void start() throws Exception {
    SharedTable.copyInto(folder.resolve("warehouse"));

    // Spark's files must count, except where they disagree with the command about who may connect.
    Path conf = Files.createDirectory(folder.resolve("conf"));
    Files.writeString(
        conf.resolve("spark-defaults.conf"),
        """
        spark.driver.extraJavaOptions -XX:TieredStopAtLevel=1
        spark.sql.session.timeZone UTC
        spark.sql.shuffle.partitions 3
        spark.hadoop.hive.server2.authentication NONE
        """);
    Files.writeString(
        conf.resolve("hive-site.xml"),
        """
        <configuration>
          <property><name>hive.server2.authentication</name><value>NONE</value></property>
          <property><name>hive.server2.thrift.bind.host</name><value>127.0.0.2</value></property>
        </configuration>
        """);
    server =
        new Server(
            home(),
            folder,
            Map.of("SPARK_CONF_DIR", conf.toString()),
            "--conf=spark.sql.catalog.beta=io.carbyne.spark.CarbyneCatalog",
            "--conf=spark.sql.catalog.beta.warehouse=" + folder.resolve("beta"));
    server.awaitListening();
    password = Files.readString(folder.resolve(".carbyne/server-password")).strip();
  }

  @AfterAll
  static void stop() throws IOException {
    if (server != null) {
      server.close();
    }
  }

  private static Path home() {
    return Path.of(System.getProperty("stock.spark"));
  }

  private static String filesIn(String sparksFolder, String word) throws IOException {
    return Server.list(home().resolve(sparksFolder)).stream()
        .map(Path::toString)
        .filter(file -> file.contains(word))
        .collect(joining(":"));
  }

  private static DocProgram page() {
    return new DocProgram("server.md", folder);
  }

  private static Connection connect(String user) throws Exception {
    return server.connect("", user, password);
  }

  /** The last statement's rows, as {@link TestSpark#rows} writes them. */
  private static List<String> run(Connection connection, String... statements) throws SQLException {
    List<String> rows = List.of();
    for (String sql : statements) {
      try (Statement statement = connection.createStatement()) {
        rows = rows(statement.executeQuery(sql));
      }
    }
    return rows;
  }

  private static List<String> rows(ResultSet result) throws SQLException {
    List<String> rows = new ArrayList<>();
    while (result.next()) {
      StringJoiner row = new StringJoiner("|");
      for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
        row.add(result.getString(column));
      }
      rows.add(row.toString());
    }
    return rows;
  }

  @Test
  void aWrongOrMissingPasswordIsRefused() {
    assertThatThrownBy(() -> server.connect("", "mei", "wrong").close())
        .isInstanceOf(SQLException.class)
        .hasMessageContaining("validating the login");
    assertThatThrownBy(() -> server.connect("", "", "").close())
        .hasMessageContaining("validating the login");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void thePasswordIsInNoLogArgumentOrSetting() throws Exception {
    try (Connection connection = connect("mei")) {
      // The UI's page of settings shows the same ones.
      assertThat(String.join("\n", run(connection, "SET")))
          .contains("spark.authenticate|true")
          .doesNotContain(password);
    }
    assertThat(server.arguments()).contains("HiveThriftServer2").doesNotContain(password);
    assertThat(server.log()).contains("server-password").doesNotContain(password);
  }

  @Test
  void noOtherProgramCanTakeSparkConnectsPortOnIpv6() throws IOException {
    InetAddress loopback = InetAddress.getAllByName("::1")[0];
    assumeTrue(NetworkInterface.getByInetAddress(loopback) != null);
    assertThatThrownBy(() -> new ServerSocket(server.connectPort, 1, loopback).close())
        .isInstanceOf(BindException.class);
  }

  @Test
  void aTableWithNoFormatIsCarbynes() throws Exception {
    try (Connection connection = connect("mei")) {
      run(connection, "CREATE TABLE bare (id int)", "CREATE TABLE copied AS SELECT 1 AS id");
    }
    assertThat(folder.resolve("warehouse/bare/_log")).isDirectory();
    assertThat(folder.resolve("warehouse/copied/_log")).isDirectory();
  }

  /** A second server, with the docs' own password check and the docs' settings for TLS. */
  @Test
  void aCustomCheckWorksOverTls(@TempDir Path other) throws Exception {
    DocProgram page = new DocProgram("server.md", other);
    Path source = Files.writeString(other.resolve("TeamPassword.java"), page.code("java"));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "-cp",
                    filesIn("jars", "thriftserver"),
                    source.toString()))
        .isZero();
    Path keys = other.resolve("server.p12");
    String keyPassword = "KEYSTORE_PASSWORD";
    DocProgram.run(
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
            "-genkeypair",
            "-keyalg",
            "EC",
            "-dname",
            "CN=localhost",
            "-keystore",
            keys.toString(),
            "-storepass",
            keyPassword),
        other);
    Files.writeString(other.resolve("hive-site.xml"), page.code("xml"));

    try (Server secure =
        new Server(
            home(),
            other,
            Map.of("TEAM_PASSWORD", "ours", "SPARK_CONF_DIR", other.toString()),
            "--no-token",
            "--conf=spark.driver.extraClassPath=" + other,
            "--conf=spark.driver.extraJavaOptions=-XX:TieredStopAtLevel=1",
            "--conf=hive.server2.authentication=CUSTOM",
            "--conf=hive.server2.custom.authentication.class=TeamPassword")) {
      secure.awaitListening();
      String tls =
          "/default;ssl=true;sslTrustStore=%s;trustStorePassword=%s".formatted(keys, keyPassword);
      try (Connection connection = secure.connect(tls, "mei", "ours")) {
        assertThat(String.join("\n", run(connection, "SET")))
            .contains("use.SSL|true")
            .doesNotContain(keyPassword);
      }
      assertThatThrownBy(() -> secure.connect(tls, "mei", "wrong").close())
          .hasMessageContaining("validating the login");
      assertThatThrownBy(() -> secure.connect("", "mei", "ours").close())
          .isInstanceOf(SQLException.class);
      assertThat(secure.log())
          .contains(";ssl=true", "Warning: Any user")
          .doesNotContain(keyPassword);
      assertThat(other.resolve(".carbyne")).doesNotExist();
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void everyPortIsOnLoopback() throws IOException {
    assertThat(server.listeningAddresses())
        .allMatch(address -> address.matches("(0{16}FFFF0000)?0100007F:.*"))
        .extracting(address -> Integer.parseInt(address.substring(address.indexOf(':') + 1), 16))
        .contains(server.port, server.connectPort);
  }

  @Test
  void theSharedTableHasTheSameRowsThroughJdbc() throws Exception {
    String query =
        "SELECT to_json(struct(*), map('timestampFormat', '%1$s', 'timestampNTZFormat', '%1$s')) FROM everything ORDER BY id"
            .formatted("yyyy-MM-dd HH:mm:ss.SSSSSS");
    SparkSession embedded = TestSpark.fresh();
    SharedTable.copyInto(TestSpark.warehouse());
    try (Connection connection = connect("mei")) {
      assertThat(run(connection, query))
          .hasSameSizeAs(SharedTable.rows())
          .isEqualTo(TestSpark.rows(embedded, query));
      assertIds(
          connection,
          "c_double > 9",
          idsWhere("c_double", Double.class, cell -> cell > 9 || cell.isNaN()));
      assertIds(connection, "c_string IS NULL", SharedTable.idsWhereNull("c_string"));
      assertIds(connection, "c_string = '上海'", idsWhere("c_string", String.class, "上海"::equals));
      assertIds(
          connection,
          "c_timestamp > '2024-03-01 12:00:00'",
          idsWhere("c_timestamp", Instant.class, Instant.parse("2024-03-01T12:00:00Z")::isBefore));
    }
  }

  private static void assertIds(Connection connection, String condition, List<Integer> ids)
      throws SQLException {
    assertThat(run(connection, "SELECT id FROM everything WHERE " + condition))
        .map(Integer::valueOf)
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(ids);
  }

  @Test
  void theDriverListsTablesAndAQueryGivesTheirColumns() throws Exception {
    try (Connection connection = connect("mei");
        Statement statement = connection.createStatement()) {
      assertThat(rows(connection.getMetaData().getTables(null, "default", "every%", null)))
          .singleElement()
          .asString()
          .contains("default|everything|TABLE");
      assertThat(run(connection, "DESCRIBE everything").get(0)).startsWith("id|int|");
      assertThat(
              statement
                  .executeQuery("SELECT * FROM everything LIMIT 0")
                  .getMetaData()
                  .getColumnCount())
          .isEqualTo(SharedTable.COLUMNS.size());
    }
  }

  @Test
  void twoConnectionsKeepTheirOwnSettingsSegmentsAndDatabase() throws Exception {
    try (Connection mei = connect("mei");
        Connection omar = connect("omar")) {
      run(
          mei,
          "CREATE DATABASE sales",
          "USE sales",
          "CREATE TABLE t (id int) STORED AS carbondata",
          "INSERT INTO t VALUES (1)",
          "INSERT INTO t VALUES (2)",
          "SET carbon.input.segments.sales.t = 1",
          "SET TIME ZONE 'Asia/Tokyo'",
          "SET spark.sql.shuffle.partitions = 5",
          "CREATE TEMPORARY VIEW mine AS SELECT 1",
          "CREATE TEMPORARY FUNCTION twice(n int) RETURN 2 * n");
      String state =
          "SELECT current_database(), current_timezone(), ${spark.sql.shuffle.partitions}, sum(id) FROM sales.t";
      assertThat(run(omar, state)).containsExactly("default|UTC|3|3");
      assertThat(run(mei, state)).containsExactly("sales|Asia/Tokyo|5|2");
      assertThatThrownBy(() -> run(omar, "SELECT * FROM mine"))
          .hasMessageContaining("TABLE_OR_VIEW_NOT_FOUND");
      assertThatThrownBy(() -> run(omar, "SELECT twice(1)"))
          .hasMessageContaining("UNRESOLVED_ROUTINE");

      // The cache is shared, and must not carry one's segments to the other.
      run(mei, "CACHE TABLE t");
      assertThat(run(omar, state)).containsExactly("default|UTC|3|3");
      run(omar, "CACHE TABLE sales.t");
      assertThat(run(mei, state)).containsExactly("sales|Asia/Tokyo|5|2");
    }
  }

  @Test
  void aCatalogThatOneConnectionSetsIsUnknownToAnother() throws Exception {
    try (Connection mei = connect("mei");
        Connection omar = connect("omar")) {
      assertThat(run(omar, page().code("sql").split(";\n", 0))).containsExactly("acme|1");
      assertThat(folder.resolve("acme/orders/_log")).isDirectory();
      assertThat(run(mei, "SHOW CATALOGS")).doesNotContain("acme");
      assertThatThrownBy(() -> run(mei, "SELECT * FROM acme.default.orders"))
          .isInstanceOf(SQLException.class);
      assertThatThrownBy(() -> run(mei, "SELECT * FROM orders"))
          .hasMessageContaining("TABLE_OR_VIEW_NOT_FOUND");
    }
  }

  /** In one pool, the insert would wait for hours. */
  @Test
  @Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aTenantDoesNotQueueBehindAnothersQuery() throws Exception {
    String pool = "?spark.sql.thriftserver.scheduler.pool=";
    try (Connection busy = server.connect("/default" + pool + "busy", "mei", password);
        Connection beta = server.connect("/beta.default" + pool + "beta", "omar", password);
        Statement endless = busy.createStatement()) {
      FutureTask<Boolean> query =
          new FutureTask<>(
              () ->
                  endless.execute(
                      "SELECT reflect('java.lang.Thread', 'sleep', 1000L) FROM range(0, 20000, 1, 20000)"));
      new Thread(query).start();
      try {
        await()
            .atMost(Duration.ofMinutes(2))
            .until(() -> server.log().contains("Created busy with default configuration"));
        assertThat(
                run(
                    beta,
                    "CREATE TABLE few AS SELECT * FROM range(5)",
                    "SELECT current_catalog(), sum(id) FROM few"))
            .containsExactly("beta|10");
        assertThat(query).isNotDone();
      } finally {
        endless.cancel();
      }
      assertThatThrownBy(query::get).hasCauseInstanceOf(SQLException.class);
    }
    assertThat(server.log()).contains("Created beta with default configuration");
    assertThat(folder.resolve("beta/few/_log")).isDirectory();
  }

  @Test
  void thePrintedCommandConnects() throws Exception {
    ProcessBuilder beeline =
        new ProcessBuilder(
            "bash",
            "-c",
            printed("bin/beeline")
                + " --outputformat=csv2 -e 'SELECT count(*) AS n FROM everything'");
    beeline
        .environment()
        .putAll(
            Map.of(
                "SPARK_HOME",
                home().toString(),
                "JAVA_HOME",
                System.getProperty("java.home"),
                "SPARK_BEELINE_OPTS",
                "-XX:TieredStopAtLevel=1 -Duser.home=" + folder));
    assertThat(
            DocProgram.run(
                beeline.redirectInput(Files.createFile(folder.resolve("nothing")).toFile()),
                folder))
        .endsWith("n\n" + SharedTable.rows().size() + "\n");
  }

  @Test
  @EnabledIfSystemProperty(
      named = "native.tools",
      matches = ".+",
      disabledReason = "Needs Python with gRPC: pass -Dnative.tools=BIN_FOLDER, as .ci/run does")
  void sparkConnectNeedsTheTokenAndSpeaksTheDialect() throws Exception {
    String strangers =
        """
        from pyspark.sql.connect.client import SparkConnectClient

        for token, refusal in [("", "No authentication token"), ("/;token=wrong", "Invalid authentication token")]:
            os.environ.pop("SPARK_CONNECT_AUTHENTICATE_TOKEN", None)
            try:
                SparkConnectClient("sc://localhost:15002" + token).get_configs("spark.app.name")
                raise AssertionError("A stranger got in")
            except Exception as error:
                assert refusal in str(error), error
        """;
    String program = "import os\n" + page().code("python") + "spark.stop()\n" + strangers;
    Path script =
        Files.writeString(
            folder.resolve("connect.py"),
            program.replace("15002", Integer.toString(server.connectPort)));
    ProcessBuilder python =
        new ProcessBuilder(
            "bash",
            "-c",
            printed("export ") + " && exec \"$0\" \"$1\"",
            Path.of(System.getProperty("native.tools"), "python").toString(),
            script.toString());
    python.environment().put("PYTHONPATH", filesIn("python/lib", ".zip"));
    page().checkOutput("python", python);
    assertThat(folder.resolve("warehouse/visits/_log")).isDirectory();
    try (Connection connection = connect("mei")) {
      assertThat(run(connection, "SELECT count(*) FROM visits")).containsExactly("90");
    }
  }

  /** The line of the server's instructions that has the words. */
  private static String printed(String words) throws IOException {
    return server
        .log()
        .lines()
        .filter(line -> line.startsWith("  ") && line.contains(words))
        .findFirst()
        .orElseThrow();
  }
}
