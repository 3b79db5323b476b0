package io.carbyne.tagbench;

import io.carbyne.cli.console.Console;
import io.carbyne.hbase.Audience;
import io.carbyne.hbase.Loader;
import io.carbyne.hbase.Tag;
import io.carbyne.hbase.TagStore;
import io.carbyne.hbase.client.StoreTables;
import io.carbyne.tpch.testing.Population;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.RegionMetrics;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.Size;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.CompactionState;
import org.apache.hadoop.hbase.client.Connection;

/** The benchmark's store: loaded once, and compacted so that every contender finds it at rest. */
record StoreFixture(Connection connection, Population population, Console console) {
  private static final long POLL_MILLIS = 200;

  String name() {
    return "bench_%s_%s".formatted(population.userCount(), population.tagCount());
  }

  void ensure() throws IOException, InterruptedException {
    TagStore.create(connection, name(), TagStore.DEFAULT_PARTITIONS, null);
    try (TagStore store = TagStore.open(connection, name())) {
      Audience everyone = Audience.of("gender IN (m, f)").allowingUnknownTags();
      if (store.count(everyone) != population.userCount()) {
        load(store);
      }
      store.repair();
    }
    StoreTables tables = StoreTables.of(name());
    try (Admin admin = connection.getAdmin()) {
      for (TableName table : List.of(tables.index(), tables.forward())) {
        compact(admin, table);
        double megabytes =
            regions(admin, table).stream()
                .mapToDouble(region -> region.getStoreFileSize().get(Size.Unit.BYTE) / 1e6)
                .sum();
        console.print("Size of %s: %,.0f MB".formatted(table, megabytes));
      }
    }
  }

  private void load(TagStore store) throws IOException {
    List<Tag> ranked =
        IntStream.range(0, population.tagCount())
            .mapToObj(rank -> Tag.of(Population.tagName(rank)))
            .toList();
    long start = System.nanoTime();
    long tagCount = 0;
    try (Loader loader = store.loader()) {
      for (long row = 0; row < population.userCount(); row++) {
        Population.User user = population.user(row);
        List<Tag> tags = new ArrayList<>();
        tags.add(Tag.of("gender", user.gender()));
        tags.add(Tag.of("marital", user.marital()));
        for (int rank : user.tags()) {
          tags.add(ranked.get(rank));
        }
        loader.put(user.id(), tags);
        tagCount += tags.size();
      }
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    console.print(
        "Loaded %,d users with %,d tags in %.1f s: %,.0f users/s"
            .formatted(
                population.userCount(), tagCount, seconds, population.userCount() / seconds));
  }

  private static void compact(Admin admin, TableName table)
      throws IOException, InterruptedException {
    admin.flush(table);
    // The request is repeated, because a compaction that HBase started by itself leaves some files
    // out.
    while (regions(admin, table).stream().anyMatch(region -> region.getStoreFileCount() > 1)) {
      if (admin.getCompactionState(table) == CompactionState.NONE) {
        for (RegionMetrics region : regions(admin, table)) {
          if (region.getStoreFileCount() > 1) {
            admin.majorCompactRegion(region.getRegionName());
          }
        }
      }
      Thread.sleep(POLL_MILLIS);
    }
  }

  private static List<RegionMetrics> regions(Admin admin, TableName table) throws IOException {
    List<RegionMetrics> regions = new ArrayList<>();
    for (ServerName server : admin.getRegionServers()) {
      regions.addAll(admin.getRegionMetrics(server, table));
    }
    return regions;
  }
}
