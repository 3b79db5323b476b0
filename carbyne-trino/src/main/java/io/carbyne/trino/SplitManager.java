package io.carbyne.trino;

import io.carbyne.core.connect.Split;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorSplitSource;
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
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Plans a scan's splits after the dynamic filters of its joins have arrived, so that indexes can
 * look up the keys.
 */
record SplitManager(IntSupplier workers, long waitMillis) implements ConnectorSplitManager {
  /**
   * The most join keys that are copied into every split. With more, each worker applies its own
   * copy of the dynamic filter.
   */
  private static final int MAX_KEYS = 1000;

  @Override
  public ConnectorSplitSource getSplits(
      ConnectorTransactionHandle transaction,
      ConnectorSession session,
      ConnectorTableHandle table,
      Set<ColumnHandle> joined,
      Constraint constraint) {
    ScanPlan plan = TrinoTableHandle.planOf(table);
    boolean takesKeys = joined.stream().anyMatch(plan::takesJoinKeysOn);
    ConnectorSplitSource source =
        new ConnectorSplitSource() {
          private @Nullable Iterator<Split> splits;
          private boolean awaitsJoins;

          @Override
          public long getRequestedDynamicFilterWaitTimeoutMillis() {
            return takesKeys ? waitMillis : 0;
          }

          @Override
          public CompletableFuture<List<ConnectorSplit>> getNextBatch(
              int most, DynamicFilterSnapshot joins) {
            if (splits == null) {
              TupleDomain<ColumnHandle> keys =
                  takesKeys ? joins.currentPredicate() : TupleDomain.all();
              awaitsJoins =
                  takesKeys
                      && plan.isPlainScan()
                      && !(joins.isComplete() && keys.equals(keys.simplify(MAX_KEYS)));
              splits = Errors.translating(() -> splits(plan, keys)).iterator();
            }
            List<ConnectorSplit> batch = new ArrayList<>();
            while (batch.size() < most && splits.hasNext()) {
              batch.add(new TrinoSplit(splits.next().encode(), awaitsJoins));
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

  private List<Split> splits(ScanPlan plan, TupleDomain<ColumnHandle> keys) {
    TupleDomain<ColumnHandle> ofInputs =
        keys.filter((column, domain) -> plan.takesJoinKeysOn(column))
            .transformKeys(column -> plan.inputOf(column).orElseThrow());
    return plan.splits(Domains.loosely(ofInputs, MAX_KEYS), workers.getAsInt());
  }
}
