package io.carbyne.cli.serve;

import io.carbyne.cli.spark.DriverAuthentication;
import io.carbyne.cli.spark.EmbeddedSpark;
import io.carbyne.format.CarbyneException;
import java.io.File;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The command that starts Spark's Thrift server. The settings that decide who can reach the server
 * are set here, and override Spark's files and the environment.
 */
record ServerSettings(
    InetSocketAddress address,
    @Nullable Integer connectPort,
    String master,
    String warehouse,
    UserSettings user,
    Access access) {
  static final String LOOPBACK = "127.0.0.1";

  private static final String UI = "spark.ui.enabled";
  private static final String UI_FILTERS = "spark.ui.filters";
  private static final String PLUGINS = "spark.plugins";
  private static final String CONNECT_PLUGIN = "org.apache.spark.sql.connect.SparkConnectPlugin";
  private static final String CONNECT_ADDRESS = "spark.connect.grpc.binding.address";

  ProcessBuilder command(SparkHome spark, Path bundle) {
    List<String> words =
        new ArrayList<>(
            List.of(
                spark.submitScript().toString(),
                "--master",
                master,
                "--name",
                "carbyne",
                "--class",
                "org.apache.spark.sql.hive.thriftserver.HiveThriftServer2"));
    List<String> forHive = new ArrayList<>();
    settings(bundle)
        .forEach(
            (key, value) -> {
              if (key.startsWith("hive.")) {
                // Both prefixed forms are set, because Spark's files may use either, and they
                // override Hive's settings.
                words.addAll(
                    List.of(
                        "--conf",
                        "spark." + key + "=" + value,
                        "--conf",
                        "spark.hadoop." + key + "=" + value));
                forHive.addAll(List.of("--hiveconf", key + "=" + value));
              } else {
                words.addAll(List.of("--conf", key + "=" + value));
              }
            });
    words.add("spark-internal");
    words.addAll(forHive);

    ProcessBuilder command = new ProcessBuilder(words);
    Map<String, String> environment = command.environment();
    environment.keySet().removeIf(name -> name.startsWith("HIVE_SERVER2_"));
    environment.put("SPARK_HOME", spark.folder().toString());
    environment.putIfAbsent("JAVA_HOME", System.getProperty("java.home"));
    if (isLocal()) {
      environment.put("SPARK_LOCAL_IP", LOOPBACK);
    } else {
      // Our launcher sets this variable to loopback, where remote executors could not reach the
      // driver.
      environment.remove("SPARK_LOCAL_IP", LOOPBACK);
    }
    return command;
  }

  private boolean isLocal() {
    return master.startsWith("local");
  }

  private Map<String, String> settings(Path bundle) {
    Map<String, String> fromFiles = user.fromFiles();
    Map<String, String> all = new TreeMap<>();
    // With no metastore, the tables are those of the warehouse folder, as in carbyne sql.
    all.put("spark.sql.catalogImplementation", "in-memory");
    all.put(EmbeddedSpark.DEFAULT_FORMAT, EmbeddedSpark.CARBYNE_FORMAT);
    all.put("spark.scheduler.mode", "FAIR");
    all.put(UI, "false");
    all.put("spark.log.level", "WARN");
    if (isLocal()) {
      all.put(
          "spark.sql.shuffle.partitions",
          Integer.toString(2 * Runtime.getRuntime().availableProcessors()));
    }
    all.keySet().removeAll(fromFiles.keySet());
    all.put("spark.sql.warehouse.dir", warehouse);
    all.putAll(user.given());
    all.putAll(access.settings());
    all.put(
        DriverAuthentication.SETTING, DriverAuthentication.choose(master, fromFiles, user.given()));
    add(all, fromFiles, "spark.sql.extensions", ",", "io.carbyne.spark.CarbyneExtensions");
    add(all, fromFiles, "spark.driver.extraClassPath", File.pathSeparator, bundle.toString());
    add(all, fromFiles, "spark.jars", ",", bundle.toUri().toString());
    // Hive starts Derby even with no metastore, and Derby would leave a log in the current folder.
    add(
        all,
        fromFiles,
        "spark.driver.extraJavaOptions",
        " ",
        "-Dderby.stream.error.field=java.lang.System.err");
    if (isLocal()) {
      pin(
          all,
          "spark.driver.bindAddress",
          LOOPBACK,
          "A local Spark has no executors to be reached by.");
      all.put("spark.driver.host", LOOPBACK);
    }
    // An unguarded UI is turned off, because spark-env.sh runs later and could bind it to any
    // address.
    if (!all.containsKey(UI_FILTERS) && !fromFiles.containsKey(UI_FILTERS)) {
      pin(
          all,
          UI,
          "false",
          "The UI shows everyone's queries, so first guard it with " + UI_FILTERS + ".");
    }
    if (connectPort != null) {
      add(all, fromFiles, PLUGINS, ",", CONNECT_PLUGIN);
      pin(all, "spark.connect.grpc.binding.port", connectPort.toString(), "Use --connect-port.");
    } else if (user.get(PLUGINS, "").contains(CONNECT_PLUGIN)) {
      throw CarbyneException.invalid(
          "%s would start Spark Connect with no token. Add --connect-port, or remove the plug-in.",
          PLUGINS);
    }
    pin(
        all,
        CONNECT_ADDRESS,
        LOOPBACK,
        "Spark Connect has no TLS to protect its token; reach it through a proxy or a tunnel that has.");
    pin(all, "hive.server2.thrift.bind.host", address.getAddress().getHostAddress(), "Use --host.");
    pin(all, "hive.server2.thrift.port", Integer.toString(address.getPort()), "Use --port.");
    pin(all, "hive.server2.transport.mode", "binary", "Connect without transportMode.");
    pin(
        all,
        "spark.sql.hive.thriftServer.singleSession",
        "false",
        "Each connection has a session of its own.");
    // Tasks always write as the server's user, and with impersonation they could not use a client's
    // folders.
    pin(all, "hive.server2.enable.doAs", "false", "Every connection works as the server's user.");
    return all;
  }

  /**
   * Adds our entry to a setting that is a list. An argument replaces the list in Spark's file, so
   * it must repeat that list's entries.
   */
  private static void add(
      Map<String, String> all,
      Map<String, String> fromFiles,
      String key,
      String separator,
      String ours) {
    String theirs = all.getOrDefault(key, fromFiles.getOrDefault(key, ""));
    all.put(
        key, theirs.contains(ours) ? theirs : theirs.isEmpty() ? ours : theirs + separator + ours);
  }

  private static void pin(Map<String, String> all, String key, String value, String remedy) {
    String before = all.put(key, value);
    if (before != null && !before.equals(value)) {
      throw CarbyneException.invalid("%s cannot be changed. %s", key, remedy);
    }
  }
}
