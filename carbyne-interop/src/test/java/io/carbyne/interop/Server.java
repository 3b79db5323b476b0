package io.carbyne.interop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.carbyne.cli.Main;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;

/** A real {@code carbyne serve} on loopback, and the JDBC driver that its Spark ships. */
final class Server implements AutoCloseable {
  private static final String LISTENING = "0A";

  final int port;
  final int connectPort;

  private final Path log;
  private final Process command;
  private final URLClassLoader sparkJars;

  /** The folder is its user's home, and has its warehouse in {@code warehouse}. */
  Server(Path home, Path folder, Map<String, String> environment, String... options)
      throws IOException {
    List<URL> jars = new ArrayList<>();
    for (Path jar : list(home.resolve("jars"))) {
      jars.add(jar.toUri().toURL());
    }
    sparkJars = new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    try (ServerSocket one = freeSocket();
        ServerSocket other = freeSocket()) {
      port = one.getLocalPort();
      connectPort = other.getLocalPort();
    }
    List<String> words =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Duser.home=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "serve",
                "--spark-home=" + home,
                "--bundle=" + System.getProperty("bundle"),
                "--warehouse=warehouse",
                "--master=local[2]",
                "--port=" + port,
                "--connect-port=" + connectPort));
    words.addAll(List.of(options));
    ProcessBuilder builder = new ProcessBuilder(words).directory(folder.toFile());
    builder.environment().putAll(environment);
    log = folder.resolve("log");
    command = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
  }

  void awaitListening() throws IOException {
    await()
        .atMost(Duration.ofMinutes(10))
        .until(() -> !command.isAlive() || log().contains("JDBC clients"));
    assertThat(log()).contains("Listening at " + url(), " and sc://localhost:" + connectPort);
  }

  static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }

  private static ServerSocket freeSocket() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  }

  String log() throws IOException {
    return new String(Files.readAllBytes(log), UTF_8);
  }

  String url() {
    return "jdbc:hive2://127.0.0.1:" + port;
  }

  /** The suffix follows the port in the URL. */
  Connection connect(String suffix, String user, String password) throws Exception {
    Properties login = new Properties();
    login.setProperty("user", user);
    login.setProperty("password", password);
    return sparkJars
        .loadClass("org.apache.hive.jdbc.HiveDriver")
        .asSubclass(Driver.class)
        .getConstructor()
        .newInstance()
        .connect(url() + suffix, login);
  }

  /** The arguments of the command and of Spark, as any user of Linux can read them. */
  String arguments() throws IOException {
    StringBuilder all = new StringBuilder();
    for (ProcessHandle process :
        List.of(command.toHandle(), command.children().findFirst().orElseThrow())) {
      all.append(Files.readString(Path.of("/proc", Long.toString(process.pid()), "cmdline")));
    }
    return all.toString();
  }

  /** Where Spark's process listens, as Linux spells an address and a port in hex. */
  List<String> listeningAddresses() throws IOException {
    Path process =
        Path.of("/proc", Long.toString(command.children().findFirst().orElseThrow().pid()));
    Set<String> open = new HashSet<>();
    for (Path descriptor : list(process.resolve("fd"))) {
      try {
        open.add(Files.readSymbolicLink(descriptor).toString());
      } catch (NoSuchFileException closedMeanwhile) {
        // Then it was none of the server's ports.
      }
    }
    List<String> sockets = new ArrayList<>(Files.readAllLines(process.resolve("net/tcp")));
    if (Files.exists(process.resolve("net/tcp6"))) {
      sockets.addAll(Files.readAllLines(process.resolve("net/tcp6")));
    }
    return sockets.stream()
        .map(line -> line.strip().split(" +", 0))
        .filter(cells -> cells[3].equals(LISTENING) && open.contains("socket:[" + cells[9] + "]"))
        .map(cells -> cells[1])
        .toList();
  }

  /** Stopping the command must stop Spark. */
  @Override
  public void close() throws IOException {
    List<ProcessHandle> spark = command.descendants().toList();
    try (sparkJars) {
      command.destroy();
      await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> !command.isAlive() && spark.stream().noneMatch(ProcessHandle::isAlive));
    } finally {
      spark.forEach(ProcessHandle::destroyForcibly);
      command.destroyForcibly();
    }
  }
}
