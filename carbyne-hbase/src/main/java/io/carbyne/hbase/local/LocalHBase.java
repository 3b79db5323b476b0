package io.carbyne.hbase.local;

import io.carbyne.hbase.TagStoreException;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.LocalHBaseCluster;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.util.Threads;
import org.apache.hadoop.hbase.zookeeper.MiniZooKeeperCluster;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;

/**
 * Runs ZooKeeper, a master and region servers in this process. They listen on loopback and keep
 * their data in one folder.
 */
public final class LocalHBase implements AutoCloseable {
  public static final String LOOPBACK = HConstants.LOCALHOST_IP;

  public static final String HOW_TO_SEE_WHY =
      "To see why, give Java the option -Dorg.slf4j.simpleLogger.defaultLogLevel=warn.";

  private static final long POLL_MILLIS = 50;

  private final FileChannel lock;
  private final MiniZooKeeperCluster zooKeeper;
  private final LocalHBaseCluster cluster;

  private LocalHBase(FileChannel lock, MiniZooKeeperCluster zooKeeper, LocalHBaseCluster cluster) {
    this.lock = lock;
    this.zooKeeper = zooKeeper;
    this.cluster = cluster;
  }

  /** Starts the cluster. ZooKeeper listens on the given port, or on a free port if that is 0. */
  public static LocalHBase start(
      Path folder, int port, int regionServers, Map<String, String> extraSettings)
      throws IOException {
    Path home = Files.createDirectories(folder).toRealPath();
    FileChannel lock =
        FileChannel.open(home.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    try {
      if (lock.tryLock() == null) {
        throw new TagStoreException(
            "Another HBase is using %s. Stop it, or give another folder.".formatted(home));
      }
      // Without this, two servers in one process would register their metrics under the same names.
      DefaultMetricsSystem.setMiniClusterMode(true);
      Configuration settings = settings(home, regionServers);
      extraSettings.forEach(settings::set);
      MiniZooKeeperCluster zooKeeper = startZooKeeper(settings, home, port);
      settings.setInt(HConstants.ZOOKEEPER_CLIENT_PORT, zooKeeper.getClientPort());
      LocalHBase hbase =
          new LocalHBase(lock, zooKeeper, new LocalHBaseCluster(settings, 1, regionServers));
      hbase.run();
      return hbase;
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  /**
   * Starts the servers. {@code LocalHBaseCluster.startup} is not used, since it waits for minutes
   * on a server that has died.
   */
  private void run() throws IOException {
    List<Thread> started = new ArrayList<>(cluster.getMasters());
    started.forEach(Thread::start);
    await(cluster.getMaster(0)::isActiveMaster, started);
    cluster.getRegionServers().forEach(Thread::start);
    started.addAll(cluster.getRegionServers());
    await(cluster.getMaster(0)::isInitialized, started);
  }

  private void await(BooleanSupplier condition, List<Thread> servers) throws IOException {
    while (!condition.getAsBoolean()) {
      if (!servers.stream().allMatch(Thread::isAlive)) {
        close();
        throw new IOException("HBase could not start. " + HOW_TO_SEE_WHY);
      }
      Threads.sleepWithoutInterrupt(POLL_MILLIS);
    }
  }

  private static MiniZooKeeperCluster startZooKeeper(Configuration settings, Path home, int port)
      throws IOException {
    MiniZooKeeperCluster zooKeeper = new MiniZooKeeperCluster(settings);
    if (port != 0) {
      zooKeeper.addClientPort(port);
    }
    // ZooKeeper's data only lists the live servers. It is deleted, or HBase would wait for the
    // servers of an earlier run.
    File data = home.resolve("zookeeper").toFile();
    FileUtil.fullyDelete(new File(data, "zookeeper_0"));
    try {
      if (zooKeeper.startup(data) < 0) {
        throw new TagStoreException(
            "Port %s is in use. Stop what listens there, or give another port.".formatted(port));
      }
      return zooKeeper;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while starting ZooKeeper");
    }
  }

  /** Reads no site file, so that these settings can never point at a real cluster. */
  private static Configuration defaults() {
    Configuration settings = new Configuration(false);
    settings.addResource("core-default.xml");
    settings.addResource("hbase-default.xml");
    settings.set(HConstants.ZOOKEEPER_QUORUM, LOOPBACK);
    return settings;
  }

  private static Configuration settings(Path home, int regionServers) {
    Configuration settings = defaults();
    settings.set(
        HConstants.HBASE_DIR,
        new org.apache.hadoop.fs.Path(home.resolve("data").toUri()).toString());
    settings.set("hbase.tmp.dir", home.resolve("tmp").toString());
    settings.set("hbase.fs.tmp.dir", home.resolve("tmp").resolve("staging").toString());
    for (String address :
        List.of(
            "hbase.zookeeper.property.clientPortAddress",
            "hbase.master.hostname",
            "hbase.master.ipc.address",
            "hbase.unsafe.regionserver.hostname",
            "hbase.regionserver.ipc.address")) {
      settings.set(address, LOOPBACK);
    }
    settings.setInt(HConstants.MASTER_PORT, 0);
    settings.setInt(HConstants.REGIONSERVER_PORT, 0);
    settings.setInt(HConstants.MASTER_INFO_PORT, -1);
    settings.setInt(HConstants.REGIONSERVER_INFO_PORT, -1);
    // The local file system lacks the sync guarantees that HBase expects from HDFS.
    settings.setBoolean("hbase.unsafe.stream.capability.enforce", false);
    settings.set("hbase.wal.provider", "filesystem");
    settings.setBoolean("hbase.shutdown.hook", false);
    // Start without waiting for more servers, and tolerate a machine that is busy or suspended.
    settings.setInt("hbase.master.wait.on.regionservers.mintostart", regionServers);
    settings.setInt("hbase.master.wait.on.regionservers.maxtostart", regionServers);

    settings.setInt("hbase.zookeeper.property.maxSessionTimeout", 3_600_000);
    settings.setInt(HConstants.ZK_SESSION_TIMEOUT, 3_600_000);
    return settings;
  }

  public int port() {
    return zooKeeper.getClientPort();
  }

  /** Returns the settings with which a client connects to this cluster. */
  public Configuration clientSettings() {
    Configuration settings = defaults();
    settings.setInt(HConstants.ZOOKEEPER_CLIENT_PORT, port());
    return settings;
  }

  public Connection connect() throws IOException {
    return ConnectionFactory.createConnection(clientSettings());
  }

  /** Waits until the cluster has stopped. */
  public void join() {
    cluster.join();
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      cluster.shutdown();
      cluster.join();
      zooKeeper.shutdown();
    }
  }
}
