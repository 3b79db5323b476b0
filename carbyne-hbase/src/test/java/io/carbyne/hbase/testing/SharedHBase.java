package io.carbyne.hbase.testing;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.carbyne.hbase.client.Store;
import io.carbyne.hbase.client.StoreTables;
import io.carbyne.hbase.local.LocalHBase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException;

/** One HBase with two region servers for all the tests of a JVM. Its data is under target. */
public final class SharedHBase {
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final AtomicInteger STORES = new AtomicInteger();
  private static final LocalHBase HBASE;
  public static final Connection CONNECTION;

  static {
    try {
      HBASE =
          LocalHBase.start(Files.createTempDirectory(Path.of("target"), "hbase"), 0, 2, Map.of());
      Configuration settings = HBASE.clientSettings();
      settings.setInt(HConstants.HBASE_CLIENT_PAUSE, 20);
      settings.setInt(HConstants.HBASE_CLIENT_RETRIES_NUMBER, 100);
      CONNECTION = ConnectionFactory.createConnection(settings);
      try (Admin admin = CONNECTION.getAdmin()) {
        // Only the tests move regions.
        admin.balancerSwitch(false, true);
        admin.normalizerSwitch(false);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private SharedHBase() {}

  public static String address() {
    return LocalHBase.LOOPBACK + ":" + HBASE.port();
  }

  public static String newName() {
    return "store" + STORES.incrementAndGet();
  }

  /** What a writer does while the forward table is off reaches only the index, as in a crash. */
  public static void whileForwardIsOff(String store, Store.Job<Connection, ?> failing)
      throws IOException {
    TableName forward = StoreTables.of(store).forward();
    Configuration settings = HBASE.clientSettings();
    settings.setInt(HConstants.HBASE_CLIENT_RETRIES_NUMBER, 2);
    try (Admin admin = CONNECTION.getAdmin();
        Connection impatient = ConnectionFactory.createConnection(settings)) {
      admin.disableTable(forward);
      assertThatThrownBy(() -> failing.run(impatient))
          .isInstanceOf(RetriesExhaustedWithDetailsException.class);
      admin.enableTable(forward);
    }
  }

  public static List<RegionInfo> regions(TableName table) throws IOException {
    try (Admin admin = CONNECTION.getAdmin()) {
      return admin.getRegions(table).stream().filter(region -> !region.isSplit()).toList();
    }
  }

  /** Splits the region that holds a row, and returns once its daughters are open. */
  public static void split(TableName table, byte[] row) throws Exception {
    try (Admin admin = CONNECTION.getAdmin();
        RegionLocator locator = CONNECTION.getRegionLocator(table)) {
      int before = regions(table).size();
      admin.flush(table);
      byte[] region = locator.getRegionLocation(row, true).getRegion().getRegionName();
      admin.splitRegionAsync(region, row).get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
      await().atMost(PATIENCE).until(() -> regions(table).size() == before + 1);
    }
  }

  /** Moves the region that holds a row to the other server. */
  public static void move(TableName table, byte[] row) throws IOException {
    try (Admin admin = CONNECTION.getAdmin();
        RegionLocator locator = CONNECTION.getRegionLocator(table)) {
      var from = locator.getRegionLocation(row, true);
      ServerName to =
          admin.getRegionServers().stream()
              .filter(server -> !server.equals(from.getServerName()))
              .findFirst()
              .orElseThrow();
      admin.move(from.getRegion().getEncodedNameAsBytes(), to);
      await()
          .atMost(PATIENCE)
          .until(() -> to.equals(locator.getRegionLocation(row, true).getServerName()));
    }
  }
}
