package io.carbyne.core.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.index.IndexProviders;
import io.carbyne.core.index.LookupCache;
import io.carbyne.core.index.TableIndexes;
import io.carbyne.core.log.LogReader;
import io.carbyne.core.manifest.ManifestCache;
import io.carbyne.core.manifest.TableFiles;
import io.carbyne.core.scan.TableReader;
import io.carbyne.core.txn.Table;
import io.carbyne.format.storage.Storage;

/** Opens tables, and caches their metadata. An engine keeps one for as long as it runs. */
public final class Tables {
  private static final int MAX_TABLES = 1024;

  /**
   * Includes the settings, because a log reader keeps using its first caller's credentials and
   * endpoint.
   */
  private record LogKey(String location, String settingsId) {}

  private final ManifestCache manifests = new ManifestCache();
  private final Cache<LogKey, LogReader> logs =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_TABLES).softValues().build();

  private final IndexProviders providers = new IndexProviders();
  private final LookupCache lookupCache;

  private final Tasks tasks;

  /** For a process with no engine, which builds indexes in the thread that commits. */
  public Tables() {
    this(Tasks.IN_THREAD, new LookupCache());
  }

  /** The cache is large, so an engine's sessions should share one. */
  public Tables(Tasks tasks, LookupCache lookupCache) {
    this.tasks = tasks;
    this.lookupCache = lookupCache;
  }

  /** The table in this folder, which need not exist yet. */
  public Table at(Storage storage) {
    LogReader log =
        logs.get(
            new LogKey(storage.location(), storage.settingsId()), key -> new LogReader(storage));
    TableIndexes indexes = new TableIndexes(storage, providers, lookupCache, tasks);
    return new Table(
        new TableReader(log, new TableFiles(storage, manifests), indexes, lookupCache), tasks);
  }
}
