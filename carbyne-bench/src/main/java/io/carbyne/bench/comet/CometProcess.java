package io.carbyne.bench.comet;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A Spark with Comet, in another JVM. Comet replaces the shuffle of a whole Spark application, so
 * it cannot share one with the other contenders.
 */
public final class CometProcess implements AutoCloseable {
  private static final long MAX_NATIVE_BYTES = 4L << 30;

  private final Process process;
  private final ObjectOutputStream requests;
  private final ObjectInputStream replies;

  /** Comet gets as much memory as this JVM, shared between its heap and its native operators. */
  public CometProcess(Path warehouse, Map<String, String> settings) throws IOException {
    long memory = Runtime.getRuntime().maxMemory();
    long nativeBytes = Math.min(MAX_NATIVE_BYTES, memory / 2);
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(
            option -> Stream.of("--add-", "--enable-", "-Dio.netty.").anyMatch(option::startsWith))
        .forEach(command::add);
    command.addAll(
        List.of(
            "-Xms" + (memory - nativeBytes) / 2,
            "-Xmx" + (memory - nativeBytes),
            "-cp",
            System.getProperty("java.class.path"),
            CometWorker.class.getName(),
            warehouse.toString()));
    Map<String, String> all = new LinkedHashMap<>();
    all.put("spark.plugins", "org.apache.spark.CometPlugin");
    all.put(
        "spark.shuffle.manager",
        "org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager");
    all.put("spark.memory.offHeap.enabled", "true");
    all.put("spark.memory.offHeap.size", Long.toString(nativeBytes));
    // Otherwise a library that fails to load would leave plain Spark to run under Comet's name.
    all.put("spark.comet.nativeLoadRequired", "true");
    all.putAll(settings);
    all.forEach((key, value) -> command.addAll(List.of(key, value)));
    Files.createDirectories(warehouse);
    Path log = warehouse.resolve("comet.log");
    ProcessBuilder builder = new ProcessBuilder(command).redirectError(log.toFile());
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    process = builder.start();
    try {
      requests = new ObjectOutputStream(process.getOutputStream());
      requests.flush();
      replies = new ObjectInputStream(process.getInputStream());
    } catch (IOException e) {
      process.destroy();
      throw new IOException("Spark did not start with Comet. See " + log, e);
    }
  }

  /** Runs a statement, and returns the text of each value. */
  public List<List<String>> query(String sql) {
    try {
      requests.writeObject(sql);
      requests.flush();
      Object reply = replies.readObject();
      if (reply instanceof String[][] rows) {
        return Arrays.stream(rows).map(List::of).toList();
      }
      throw new IllegalStateException("Comet failed: " + reply);
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("Comet's process has ended. See comet.log in its folder.", e);
    }
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
