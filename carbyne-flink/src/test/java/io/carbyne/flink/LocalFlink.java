package io.carbyne.flink;

import static org.awaitility.Awaitility.await;

import io.carbyne.api.Carbyne;
import io.carbyne.api.CarbyneTable;
import io.carbyne.api.Column;
import io.carbyne.api.ColumnType;
import io.carbyne.api.RowWriter;
import io.carbyne.api.TableSpec;
import io.carbyne.core.catalog.Tables;
import io.carbyne.core.txn.Table;
import io.carbyne.format.storage.LocalStorage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.table.api.TableEnvironment;

/** The one cluster of the tests, which takes jobs through its REST port as any other does. */
final class LocalFlink {
  static final String RESTARTS = "restart-strategy.type";
  static final String RESUME_FROM = "execution.state-recovery.path";
  static final String PAIRS = "id INT, name STRING";
  static final TableSpec PAIRS_SPEC =
      TableSpec.of(Column.of("id", ColumnType.INT), Column.of("name", ColumnType.STRING));
  static final MiniCluster CLUSTER = start();

  private LocalFlink() {}

  private static Configuration onLoopback() {
    Configuration settings = new Configuration();
    for (String key :
        new String[] {
          "rest.address",
          "rest.bind-address",
          "jobmanager.rpc.address",
          "jobmanager.bind-host",
          "taskmanager.host",
          "taskmanager.bind-host"
        }) {
      settings.setString(key, "127.0.0.1");
    }
    settings.setString("rest.bind-port", "0");
    settings.setString("security.delegation.tokens.enabled", "false");
    return settings;
  }

  private static MiniCluster start() {
    Configuration settings = onLoopback();
    // The harshest choice: a failure runs every task again, even those that had finished.
    settings.setString("jobmanager.execution.failover-strategy", "full");
    settings.setString("execution.checkpointing.num-retained", "9");
    settings.setString("taskmanager.memory.network.min", "128m");
    settings.setString("taskmanager.memory.network.max", "128m");
    MiniCluster cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(settings)
                .setNumSlotsPerTaskManager(8)
                .build());
    try {
      cluster.start();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
    // Or its temporary files would stay.
    Runtime.getRuntime().addShutdownHook(new Thread(() -> cluster.closeAsync().join()));
    return cluster;
  }

  /** A client's settings, with these over them. */
  static Configuration settings(Map<String, String> own) {
    Configuration settings = onLoopback();
    settings.setString("execution.target", "remote");
    settings.setString("rest.port", Integer.toString(CLUSTER.getRestAddress().join().getPort()));
    settings.setString("parallelism.default", "2");
    settings.setString("restart-strategy.type", "none");
    settings.setString("restart-strategy.fixed-delay.delay", "0 s");
    own.forEach(settings::setString);
    return settings;
  }

  static TableEnvironment session(Map<String, String> own) {
    return TableEnvironment.create(settings(own));
  }

  static void declare(TableEnvironment flink, String name, String columns, Object path) {
    flink.executeSql(
        "CREATE TABLE %s (%s) WITH ('connector'='carbyne', 'path'='%s')"
            .formatted(name, columns, path));
  }

  static CarbyneTable createPairs(Path folder) {
    return Carbyne.create().createTable(folder.toString(), PAIRS_SPEC);
  }

  /** The ids from one to before another. */
  static List<Integer> ids(int from, int to) {
    return IntStream.range(from, to).boxed().toList();
  }

  static void append(CarbyneTable pairs, int from, int to) {
    try (RowWriter writer = pairs.append()) {
      ids(from, to).forEach(id -> writer.write(id, "n" + id));
      writer.commit();
    }
  }

  static Table open(Path folder) {
    return new Tables().at(LocalStorage.at(folder));
  }

  static void waitUntil(Callable<Boolean> condition) {
    await().atMost(Duration.ofMinutes(3)).dontCatchUncaughtExceptions().until(condition);
  }
}
