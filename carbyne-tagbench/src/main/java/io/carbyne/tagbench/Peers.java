package io.carbyne.tagbench;

import io.carbyne.hbase.client.Store;
import io.carbyne.hbase.endpoint.Evaluation;
import io.carbyne.hbase.endpoint.QueryRequest;
import io.carbyne.hbase.expression.Expression;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;

/** The ways to count an audience without a coprocessor. Each works on all regions at once. */
record Peers(Store store) {
  /** Fetches the same bitmaps, and evaluates them with the same code. */
  long fetchBitmaps(Expression expression) throws IOException {
    return sum(store.inParallel(store.partitions(), partition -> fetch(expression, partition)));
  }

  private long fetch(Expression expression, int partition) throws IOException {
    Evaluation evaluation = new Evaluation(expression, store.partitioning(), partition);
    List<Evaluation.Cells> rows = new ArrayList<>();
    try (Table index = store.index()) {
      for (Result row : index.get(evaluation.rows().stream().map(Get::new).toList())) {
        rows.add(() -> row.advance() ? row.current() : null);
      }
    }
    return evaluation.answer(rows, Long.MIN_VALUE, QueryRequest.COUNT).count();
  }

  /** Scans the forward table, with a filter in the servers. */
  long scanForward(String expression) throws IOException {
    try (RegionLocator locator = store.connection().getRegionLocator(store.tables().forward())) {
      return sum(
          store.inParallel(locator.getAllRegionLocations(), region -> scan(expression, region)));
    }
  }

  private long scan(String expression, HRegionLocation region) throws IOException {
    Scan scan =
        new Scan()
            .withStartRow(region.getRegion().getStartKey())
            .withStopRow(region.getRegion().getEndKey())
            .setFilter(new AudienceFilter(expression));
    long count = 0;
    try (Table forward = store.forward();
        ResultScanner rows = forward.getScanner(scan)) {
      while (rows.next() != null) {
        count++;
      }
    }
    return count;
  }

  private static long sum(List<Long> counts) {
    return counts.stream().mapToLong(Long::longValue).sum();
  }
}
