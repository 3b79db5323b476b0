package io.carbyne.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.format.storage.NotCreatedException;
import io.carbyne.format.storage.Storage;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;
import org.apache.hadoop.hdfs.server.federation.resolver.MultipleDestinationMountTableResolver;
import org.apache.hadoop.hdfs.server.federation.resolver.NamenodeStatusReport;
import org.apache.hadoop.hdfs.server.federation.resolver.order.DestinationOrder;
import org.apache.hadoop.hdfs.server.federation.router.Router;
import org.apache.hadoop.hdfs.server.federation.store.driver.impl.StateStoreFileImpl;
import org.apache.hadoop.hdfs.server.federation.store.records.MountTable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Two subclusters, behind a router or a client's own mount table. */
class HdfsFederationTest {
  private static MiniDFSCluster cluster;
  private static Router router;

  @BeforeAll
  static void start(@TempDir File folder) throws IOException {
    cluster =
        new MiniDFSCluster.Builder(new Configuration(), new File(folder, "hdfs"))
            .nnTopology(MiniDFSNNTopology.simpleFederatedTopology(2))
            .build();
    cluster.waitActive();
    Configuration settings = new Configuration();
    Map.of(
            "rpc-address", "127.0.0.1:0",
            "rpc-bind-host", "127.0.0.1",
            "admin.enable", "false",
            "http.enable", "false",
            "heartbeat.enable", "false",
            "safemode.enable", "false",
            "default.nameserviceId", "ns0",
            "store.driver.class", StateStoreFileImpl.class.getName(),
            "store.driver.file.directory", new File(folder, "router").toString(),
            "file.resolver.client.class", MultipleDestinationMountTableResolver.class.getName())
        .forEach((key, value) -> settings.set("dfs.federation.router." + key, value));
    router = new Router();
    router.init(settings);
    router.start();
    router.getStateStore().loadDriver();
    for (int i = 0; i < 2; i++) {
      String address = "127.0.0.1:" + cluster.getNameNodePort(i);
      NamenodeStatusReport report =
          new NamenodeStatusReport("ns" + i, "nn", address, address, address, "http", address);
      report.setNamespaceInfo(cluster.getNameNodeRpc(i).versionRequest());
      router.getNamenodeResolver().registerNamenode(report);
    }
  }

  @AfterAll
  static void stop() {
    router.stop();
    cluster.shutdown();
  }

  private static Storage mount(String path, DestinationOrder order, String... subclusters)
      throws IOException {
    Map<String, String> destinations = new LinkedHashMap<>();
    for (String subcluster : subclusters) {
      destinations.put(subcluster, path);
    }
    MountTable entry = MountTable.newInstance(path, destinations);
    entry.setDestOrder(order);
    router
        .getStateStore()
        .getDriver()
        .put(entry, /* allowUpdate= */ true, /* errorIfExists= */ false);
    router.getStateStore().refreshCaches(/* force= */ true);
    String address = "hdfs://127.0.0.1:" + router.getRpcServerAddress().getPort();
    return new HadoopFinder().at(address + path + "/table", Map.of("dfs.replication", "1"));
  }

  private static void assertOneWinner(Storage storage) {
    storage.createIfAbsent("log/checkpoints/1", new byte[1]);
    assertThat(storage.createIfAbsent("log/1", new byte[] {1})).isTrue();
    for (int rival = 0; rival < 20; rival++) {
      assertThat(storage.createIfAbsent("log/1", new byte[] {2})).isFalse();
    }
    assertThat(storage.read("log/1")).containsExactly(1);
  }

  private static void assertRefused(Storage storage) {
    assertThatThrownBy(() -> storage.createIfAbsent("log/1", new byte[] {2}))
        .hasMessageContainingAll("2 subclusters", "one destination")
        .hasCauseInstanceOf(NotCreatedException.class);
  }

  @Test
  void aMountThatKeepsEachFolderInOneSubclusterCommits() throws IOException {
    assertOneWinner(mount("/single", DestinationOrder.HASH, "ns1"));
    assertOneWinner(mount("/hashed", DestinationOrder.HASH, "ns0", "ns1"));
  }

  @ParameterizedTest
  @EnumSource(names = {"HASH_ALL", "RANDOM"})
  void aMountThatSpreadsAFolderIsRefused(DestinationOrder order) throws IOException {
    Storage storage = mount("/" + order, order, "ns0", "ns1");
    assertRefused(storage);
    assertThat(storage.list("log")).isEmpty();
    assertThat(storage.createIfAbsent("log/mark", new byte[0])).isTrue();
  }

  @Test
  void aFolderThatAnotherSubclusterAlsoHasIsRefusedAndCanBeRead() throws IOException {
    for (int i = 0; i < 2; i++) {
      cluster.getFileSystem(i).mkdirs(new Path("/grown/table/log/checkpoints"));
    }
    try (OutputStream out = cluster.getFileSystem(0).create(new Path("/grown/table/log/0"))) {
      out.write(1);
    }
    Storage storage = mount("/grown", DestinationOrder.HASH, "ns0", "ns1");
    assertRefused(storage);
    assertThat(storage.read("log/0")).containsExactly(1);
  }

  @Test
  void aClientsMountCommitsOnlyWhereItLeadsToHdfs(@TempDir File local) {
    Map<String, String> mounts =
        Map.of(
            "dfs.replication",
            "1",
            "fs.hdfs.impl",
            "org.apache.hadoop.fs.viewfs.ViewFileSystemOverloadScheme",
            "fs.viewfs.mounttable.localhost.link./hdfs",
            cluster.getURI(0) + "/viewed",
            "fs.viewfs.mounttable.localhost.link./local",
            local.toURI().toString());
    assertOneWinner(new HadoopFinder().at("hdfs://localhost/hdfs/table", mounts));
    Storage elsewhere = new HadoopFinder().at("hdfs://localhost/local/table", mounts);
    assertThatThrownBy(() -> elsewhere.createIfAbsent("log/1", new byte[1]))
        .hasMessageContaining("not known to create a file atomically");
  }

  @Test
  void oneNameServiceMayMeanAnotherClusterToEachCaller() {
    Storage first = new HadoopFinder().at("hdfs://lake/own", nameService(0));
    Storage second = new HadoopFinder().at("hdfs://lake/own", nameService(1));
    first.createIfAbsent("file", new byte[0]);
    assertThat(second.exists("file")).isFalse();
  }

  private static Map<String, String> nameService(int subcluster) {
    return Map.of(
        "dfs.nameservices", "lake",
        "dfs.ha.namenodes.lake", "nn",
        "dfs.namenode.rpc-address.lake.nn", "127.0.0.1:" + cluster.getNameNodePort(subcluster),
        "dfs.client.failover.proxy.provider.lake",
            "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider");
  }
}
