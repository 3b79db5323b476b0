package io.carbyne.trino;

import io.carbyne.core.scan.RowSplit;
import io.carbyne.core.scan.RowSplitCodec;
import io.carbyne.format.filter.Filter;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorSplitSource;
import io.trino.spi.NodeManager;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.DynamicFilterSnapshot;
import io.trino.spi.predicate.TupleDomain;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Plans a scan's splits once its joins have given their keys, so that indexes can find those. */
record SplitManager(NodeManager nodes, long waitMillis) implements ConnectorSplitManager {
  /** Every split would carry more keys than these, so the workers apply their own copy. */
  private static final int MAX_KEYS = 1000;

  @Override
  public ConnectorSplitSource getSplits(
      ConnectorTransactionHandle transaction,
      ConnectorSession session,
      ConnectorTableHandle table,
      Set<ColumnHandle> joined,
      Constraint constraint) {
    ScanPlan plan = TableHandle.planOf(table);
    ConnectorSplitSource source =
        new ConnectorSplitSource() {
          private @Nullable Iterator<RowSplit> splits;
          private boolean awaitsJoins;

          @Override
          public long getRequestedDynamicFilterWaitTimeoutMillis() {
            return joined.isEmpty() || plan.limit().isPresent() ? 0 : waitMillis;
          }

          @Override
          public CompletableFuture<List<ConnectorSplit>> getNextBatch(
              int most, DynamicFilterSnapshot joins) {
            if (splits == null) {
              TupleDomain<ColumnHandle> keys = joins.currentPredicate();
              awaitsJoins =
                  plan.limit().isEmpty()
                      && !(joins.isComplete() && keys.equals(keys.simplify(MAX_KEYS)));
              splits =
                  Errors.translating(() -> plan(plan, Domains.loosely(keys, MAX_KEYS))).iterator();
            }
            List<ConnectorSplit> batch = new ArrayList<>();
            while (batch.size() < most && splits.hasNext()) {
              batch.add(new TrinoSplit(RowSplitCodec.encode(splits.next()), awaitsJoins));
            }
            return CompletableFuture.completedFuture(batch);
          }

          @Override
          public boolean isFinished() {
            return splits != null && !splits.hasNext();
          }

          @Override
          public void close() {}
        };
    return new ClassLoaderSafeConnectorSplitSource(source, getClass().getClassLoader());
  }

  private List<RowSplit> plan(ScanPlan plan, Filter ofJoins) {
    plan.source().snapshot().definition().requireRows(plan.source().name().toString());
    int cores =
        Math.max(1, nodes.getWorkerNodes().size()) * Runtime.getRuntime().availableProcessors();
    return plan.scan(ofJoins).splits(ColumnPath.leaves(plan.columns()).projection(), cores);
  }
}
