package io.carbyne.core;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.carbyne.core.index.LookupCache;
import io.carbyne.core.index.Providers;
import io.carbyne.core.log.LogReader;
import io.carbyne.core.segment.IndexCache;
import io.carbyne.format.storage.Storage;

/** Opens tables, and caches their metadata. An engine keeps one for as long as it runs. */
public final class Tables {
  private static final int MOST_TABLES = 1024;

  /** A reader keeps its first caller's storage, with that caller's keys and endpoint. */
  private record LogKey(String location, String settingsId) {}

  private final IndexCache indexes = new IndexCache();
  private final Cache<LogKey, LogReader> logs =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MOST_TABLES).softValues().build();

  private final Providers providers = new Providers();
  private final LookupCache lookupCache;
  private final Helpers helpers = new Helpers();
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

  /** What all the tables of an engine have in common. */
  record Shared(
      IndexCache segmentIndexes,
      Providers providers,
      LookupCache lookupCache,
      Helpers helpers,
      Tasks tasks) {}

  /** The table in this folder, which need not exist yet. */
  public Table at(Storage storage) {
    return new Table(
        storage,
        logs.get(
            new LogKey(storage.location(), storage.settingsId()), key -> new LogReader(storage)),
        new Shared(indexes, providers, lookupCache, helpers, tasks));
  }
}
