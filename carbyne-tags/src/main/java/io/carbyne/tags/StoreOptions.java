package io.carbyne.tags;

import io.carbyne.cli.console.Console;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.hbase.TagStore;
import io.carbyne.hbase.client.Bookmark;
import io.carbyne.hbase.client.Store;
import io.carbyne.hbase.client.StoreTables;
import io.carbyne.hbase.local.LocalHBase;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.zookeeper.ZKConfig;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The command-line options that name a store and its HBase cluster. */
final class StoreOptions {
  /** HBase's default retries suit a service, and would keep a person waiting for twenty minutes. */
  private static final Map<String, String> FEWER_RETRIES =
      Map.of("zookeeper.recovery.retry", "1", HConstants.HBASE_CLIENT_RETRIES_NUMBER, "10");

  @Option(names = "--store", paramLabel = "NAME", description = "The store (default: tags).")
  String name = "tags";

  @Option(
      names = "--zookeeper",
      paramLabel = "HOST:PORT",
      description = "HBase's ZooKeeper; commas separate several (default: 127.0.0.1:2181).")
  @Nullable String zooKeeper;

  @Option(names = "--hbase", paramLabel = "K=V", description = "A setting of HBase's client.")
  Map<String, String> overrides = new LinkedHashMap<>();

  <R> R with(Console console, Store.Job<TagStore, R> job) throws IOException {
    try (Connection connection = connect();
        Store internals = Store.open(connection, name);
        TagStore store = TagStore.open(connection, name)) {
      Bookmark mark = Bookmark.of(internals);
      if (mark.reflected() != mark.target()) {
        console.tell(
            "Warning: A sync to version %s is running or was interrupted, so users may be old or missing."
                .formatted(mark.target()));
      }
      return job.run(store);
    }
  }

  Connection connect() throws IOException {
    StoreTables.of(name);
    Configuration settings = settings();
    Connection connection = ConnectionFactory.createConnection(settings);
    // HBase makes a connection even when nothing answers, and gives it this id.
    if (HConstants.CLUSTER_ID_DEFAULT.equals(connection.getClusterId())
        || connection.getClusterId() == null) {
      connection.close();
      throw new CarbyneException(
          ErrorCode.NOT_FOUND,
          "No HBase answers at %s. Give its ZooKeeper with --zookeeper, or start one with carbyne tags local."
              .formatted(ZKConfig.getZKQuorumServersString(settings)));
    }
    return connection;
  }

  Configuration settings() {
    Configuration settings = HBaseConfiguration.create();
    setUnlessGiven(settings, HConstants.ZOOKEEPER_QUORUM, LocalHBase.LOOPBACK);
    FEWER_RETRIES.forEach((key, value) -> setUnlessGiven(settings, key, value));
    if (zooKeeper != null) {
      settings.set(HConstants.ZOOKEEPER_QUORUM, zooKeeper);
    }
    overrides.forEach(settings::set);
    return settings;
  }

  private static void setUnlessGiven(Configuration settings, String key, String value) {
    String[] sources = settings.getPropertySources(key);
    if (sources == null || sources[sources.length - 1].equals("hbase-default.xml")) {
      settings.set(key, value);
    }
  }
}
