package io.carbyne.trino;

import static org.awaitility.Awaitility.await;

import io.carbyne.core.testing.SharedTable;
import io.carbyne.tpch.Tpch;
import io.trino.Session;
import io.trino.execution.QueryInfo;
import io.trino.execution.QueryStats;
import io.trino.spi.QueryId;
import io.trino.testing.DistributedQueryRunner;
import io.trino.testing.MaterializedRow;
import io.trino.testing.TestingSession;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A real Trino, on loopback. One serves all the tests of a JVM. */
final class TestTrino {
  private static DistributedQueryRunner shared;
  private static Path warehouse;

  private TestTrino() {}

  /** A server with no catalog yet, whose default schema is {@code carbyne.default}. */
  static DistributedQueryRunner start(Map<String, String> settings) throws Exception {
    return builder().setWorkerCount(0).setExtraProperties(settings).build();
  }

  private static DistributedQueryRunner.Builder<?> builder() {
    return DistributedQueryRunner.builder(
        TestingSession.testSessionBuilder().setCatalog("carbyne").setSchema("default").build());
  }

  /** It has the shared table, and a schema {@code tpch} at the published scale. */
  static synchronized DistributedQueryRunner get() {
    if (shared == null) {
      try {
        warehouse = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "warehouse");
        SharedTable.copyInto(warehouse);
        TpchTables.load(warehouse, Tpch.PUBLISHED_SCALE);
        // Every split has to travel to the worker.
        shared =
            builder()
                .setWorkerCount(1)
                .setCoordinatorProperties(Map.of("node-scheduler.include-coordinator", "false"))
                .build();
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
      shared.installPlugin(new CarbynePlugin());
      shared.createCatalog(
          "carbyne",
          "carbyne",
          Map.of(
              "carbyne.warehouse",
              "file://" + warehouse,
              "carbyne.dynamic-filtering.wait-timeout",
              "5m"));
    }
    return shared;
  }

  static synchronized Path warehouse() {
    get();
    return warehouse;
  }

  static List<List<Object>> rows(String sql) {
    return get().execute(sql).getMaterializedRows().stream()
        .map(MaterializedRow::getFields)
        .toList();
  }

  static List<String> lines(String sql) {
    return rows(sql).stream()
        .map(row -> row.stream().map(String::valueOf).collect(Collectors.joining("|")))
        .toList();
  }

  /** A session in which Trino does all the work itself, on all of a table's rows. */
  static Session withoutPushDown() {
    return Session.builder(get().getDefaultSession())
        .setSystemProperty("allow_pushdown_into_connectors", "false")
        .setSystemProperty("enable_dynamic_filtering", "false")
        .build();
  }

  static String plan(String sql) {
    return lines("EXPLAIN " + sql).getFirst();
  }

  static QueryStats statistics(DistributedQueryRunner trino, String query) {
    QueryId id = trino.executeWithPlan(trino.getDefaultSession(), query).queryId();
    return await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> trino.getCoordinator().getFullQueryInfo(id), QueryInfo::isFinalQueryInfo)
        .getQueryStats();
  }
}
