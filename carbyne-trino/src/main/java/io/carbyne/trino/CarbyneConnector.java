package io.carbyne.trino;

import com.google.inject.Injector;
import io.airlift.bootstrap.LifeCycleManager;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorMetadata;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorPageSourceProvider;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorSplitManager;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.transaction.IsolationLevel;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** One catalog. A transaction sees each table at the version at which it first read it. */
final class CarbyneConnector implements Connector {
  private static final ClassLoader LOADER = CarbyneConnector.class.getClassLoader();

  /** Identifies a transaction. Trino sends it to the workers as JSON. */
  public record TransactionHandle(UUID id) implements ConnectorTransactionHandle {}

  private final ConnectorContext context;
  private final Injector injector;
  private final CarbyneConfig config;
  private final Warehouses warehouses;
  private final TrinoTypes types;
  private final DistinctCounts distinctCounts = new DistinctCounts();
  private final Map<ConnectorTransactionHandle, ConnectorMetadata> transactions =
      new ConcurrentHashMap<>();

  CarbyneConnector(ConnectorContext context, Injector injector) {
    this.context = context;
    this.injector = injector;
    this.config = injector.getInstance(CarbyneConfig.class);
    this.warehouses =
        new Warehouses(
            config.getWarehouse(),
            injector.getInstance(TrinoFileSystemFactory.class),
            config.openCache());
    this.types = new TrinoTypes(context.getTypeManager().getTypeOperators());
  }

  @Override
  public ConnectorTransactionHandle beginTransaction(
      IsolationLevel isolation, boolean readOnly, boolean autoCommit) {
    IsolationLevel.checkConnectorSupports(IsolationLevel.REPEATABLE_READ, isolation);
    return new TransactionHandle(UUID.randomUUID());
  }

  @Override
  public ConnectorMetadata getMetadata(
      ConnectorSession session, ConnectorTransactionHandle transaction) {
    return transactions.computeIfAbsent(
        transaction,
        key ->
            new ClassLoaderSafeConnectorMetadata(
                new CarbyneMetadata(warehouses, types, distinctCounts, this::workers), LOADER));
  }

  @Override
  public void commit(ConnectorTransactionHandle transaction) {
    transactions.remove(transaction);
  }

  @Override
  public void rollback(ConnectorTransactionHandle transaction) {
    transactions.remove(transaction);
  }

  @Override
  public ConnectorSplitManager getSplitManager() {
    return new ClassLoaderSafeConnectorSplitManager(
        new SplitManager(this::workers, config.getDynamicFilterWait().toMillis()), LOADER);
  }

  @Override
  public ConnectorPageSourceProvider getPageSourceProvider() {
    return new ClassLoaderSafeConnectorPageSourceProvider(
        new PageSources(warehouses, types), LOADER);
  }

  @Override
  public void shutdown() {
    injector.getInstance(LifeCycleManager.class).stop();
  }

  private int workers() {
    return Math.max(1, context.getNodeManager().getWorkerNodes().size());
  }
}
