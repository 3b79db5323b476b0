package io.carbyne.spark.storage;

import static io.carbyne.spark.testing.TestSpark.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.carbyne.format.storage.Storage;
import io.carbyne.hadoop.HadoopStorage;
import io.carbyne.hadoop.testing.Proxy;
import io.carbyne.spark.table.Locations;
import io.carbyne.spark.testing.TestSpark;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.security.PrivilegedAction;
import java.security.PrivilegedExceptionAction;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.StreamSupport;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.server.datanode.metrics.DataNodeMetrics;
import org.apache.hadoop.metrics2.impl.MetricsCollectorImpl;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HdfsTest extends RemoteStorageContract {
  private MiniDFSCluster cluster;
  private Proxy nameNode;

  @BeforeAll
  void start(@TempDir Path folder) throws IOException {
    cluster = new MiniDFSCluster.Builder(new Configuration(), folder.toFile()).build();
    nameNode = new Proxy(cluster.getNameNodePort());
  }

  @AfterAll
  void stop() throws IOException {
    nameNode.close();
    cluster.shutdown();
  }

  @Override
  String root() {
    return "hdfs://127.0.0.1:" + nameNode.port();
  }

  @Override
  Proxy proxy() {
    return nameNode;
  }

  @Override
  String creationOf(String path) {
    return "rename.*/" + path;
  }

  @Override
  Map<String, String> settings() {
    return Map.of("dfs.replication", "1");
  }

  @Test
  void aRenameMovesTheFolder() {
    TestSpark.run(
        spark, "CREATE TABLE t USING carbyne AS SELECT 1 AS n", "ALTER TABLE t RENAME TO u");
    assertThat(rows(spark, "SELECT n FROM u")).containsExactly("1");
    assertThat(Locations.open(warehouse).list("")).containsExactly("u");
  }

  @Test
  void aUserWhoMayNotWriteCanStillRead() throws Exception {
    spark.sql("CREATE TABLE t USING carbyne AS SELECT 1 AS n");
    PrivilegedExceptionAction<List<String>> use =
        () -> {
          for (String write :
              List.of(
                  "TRUNCATE TABLE t",
                  "DELETE FROM t WHERE n = 1",
                  "CLEAN FILES FOR TABLE t OPTIONS ('force'='true')",
                  "DROP TABLE t")) {
            assertThatThrownBy(() -> spark.sql(write))
                .hasMessageContaining("Permission denied: user=reader");
          }
          return rows(spark, "SELECT n FROM t");
        };
    assertThat(reader().doAs(use)).containsExactly("1");
  }

  @Test
  void aUserWhoMayNotReadGetsNothingFromWhatAnotherHasCached() throws Exception {
    spark.sql("CREATE TABLE t USING carbyne AS SELECT 1 AS n");
    String path = "carbyne.`" + warehouse + "/t`";
    assertThat(rows(spark, "SELECT max(n) FROM " + path)).containsExactly("1");
    cluster
        .getFileSystem()
        .setPermission(
            new org.apache.hadoop.fs.Path(warehouse.substring(root().length()) + "/t"),
            new FsPermission("700"));
    PrivilegedExceptionAction<List<String>> use = () -> rows(spark, "SELECT max(n) FROM " + path);
    assertThatThrownBy(() -> reader().doAs(use))
        .hasMessageContaining("Permission denied: user=reader");
  }

  @Test
  void thePlannersThreadsReadAsTheCallerAndNotAsWhoeverStartedThem() {
    Storage storage = Locations.open(warehouse);

    Phaser both = new Phaser(2);
    Function<Integer, String> whoReads =
        input ->
            assertDoesNotThrow(
                () -> {
                  both.awaitAdvanceInterruptibly(both.arrive(), 1, TimeUnit.MINUTES);
                  return UserGroupInformation.getCurrentUser().getUserName();
                });
    PrivilegedAction<List<String>> plan = () -> storage.mapInParallel(List.of(1, 2), whoReads);
    for (String user : List.of("ann", "bob", "cy", "di")) {
      assertThat(UserGroupInformation.createRemoteUser(user).doAs(plan))
          .containsExactly(user, user);
    }
  }

  @Test
  void everyBlockOfAFileIsSynced() throws IOException {
    Configuration settings = new Configuration();
    settings.set("dfs.replication", "1");
    settings.set("dfs.blocksize", "1m");
    Storage storage =
        HadoopStorage.at(new org.apache.hadoop.fs.Path(cluster.getURI() + "/blocks"), settings);
    long before = syncs();
    try (OutputStream out = storage.create("file")) {
      out.write(new byte[(4 << 20) + 1]);
    }
    assertThat(syncs() - before).isGreaterThanOrEqualTo(5);
    assertThat(storage.read("file")).hasSize((4 << 20) + 1);
  }

  private long syncs() {
    DataNodeMetrics metrics = cluster.getDataNodes().get(0).getMetrics();
    MetricsCollectorImpl collector = new MetricsCollectorImpl();
    DefaultMetricsSystem.instance().getSource(metrics.name()).getMetrics(collector, true);
    return StreamSupport.stream(collector.getRecords().get(0).metrics().spliterator(), false)
        .filter(metric -> metric.name().equals("FsyncCount"))
        .mapToLong(metric -> metric.value().longValue())
        .sum();
  }

  private static UserGroupInformation reader() {
    return UserGroupInformation.createUserForTesting("reader", new String[] {"guests"});
  }
}
