package io.carbyne.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.format.storage.Storage;
import java.io.File;
import java.net.URI;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;
import org.apache.hadoop.hdfs.server.namenode.ha.ObserverReadProxyProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HdfsObserverTest {
  @Test
  void aReaderSeesWhatAnObserverHasNotHeardOf(@TempDir File folder) throws Exception {
    Configuration servers = new Configuration();
    servers.setBoolean("dfs.namenode.state.context.enabled", true);
    servers.setBoolean("dfs.ha.tail-edits.in-progress", true);
    // The observer catches up only when told to, and sends a client that knows better to the active
    // node.
    servers.set("dfs.ha.tail-edits.period", "1d");
    servers.setInt("ipc.client.connection.maxidletime", 400);
    try (MiniDFSCluster cluster =
        new MiniDFSCluster.Builder(servers, folder)
            .nnTopology(MiniDFSNNTopology.simpleHATopology())
            .numDataNodes(0)
            .build()) {
      cluster.transitionToActive(0);
      cluster.transitionToObserver(1);
      cluster.getNamesystem(1).getEditLogTailer().doTailEdits();
      Configuration clients = new Configuration();
      Map.of(
              "dfs.nameservices",
              "lake",
              "dfs.ha.namenodes.lake",
              "active,observer",
              "dfs.namenode.rpc-address.lake.active",
              "127.0.0.1:" + cluster.getNameNodePort(0),
              "dfs.namenode.rpc-address.lake.observer",
              "127.0.0.1:" + cluster.getNameNodePort(1),
              "dfs.client.failover.proxy.provider.lake",
              ObserverReadProxyProvider.class.getName())
          .forEach(clients::set);
      Path entry = new Path("/table/log/1");
      Storage storage = HadoopStorage.at(new Path("hdfs://lake/table"), clients);
      try (FileSystem plain = FileSystem.newInstance(URI.create("hdfs://lake"), clients)) {
        assertThat(plain.exists(entry)).isFalse();
        assertThat(storage.exists("log/1")).isFalse();

        cluster.getFileSystem(0).create(entry, /* replication= */ (short) 1).close();

        assertThat(plain.exists(entry)).as("Hadoop's own client, which is behind").isFalse();
        assertThat(storage.exists("log/1")).isTrue();
        assertThat(storage.list("log")).containsExactly("1");
      }
    }
  }
}
