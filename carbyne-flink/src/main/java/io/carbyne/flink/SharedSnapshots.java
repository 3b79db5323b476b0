package io.carbyne.flink;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.carbyne.core.meta.Snapshot;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.configuration.ReadableConfig;

/**
 * Makes all the sources of one job read the same version of a table. The first source to ask for
 * the table reads its newest version, and the others reuse that snapshot.
 */
final class SharedSnapshots {
  /**
   * Instances are found by the session's configuration, because Flink makes a new factory for each
   * reference to a table and the factories share nothing else. An entry is dropped with its
   * session.
   */
  private static final Cache<ReadableConfig, SharedSnapshots> OF_SESSIONS =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  private final Map<TableLocation, Snapshot> snapshots = new HashMap<>();

  private SharedSnapshots() {}

  static SharedSnapshots ofSession(ReadableConfig session) {
    return OF_SESSIONS.get(session, key -> new SharedSnapshots());
  }

  synchronized Snapshot of(TableLocation location) {
    // One folder can be written in many ways, and one location can be two tables on different
    // endpoints.
    TableLocation canonical = new TableLocation(location.storage().location(), location.hadoop());
    return snapshots.computeIfAbsent(canonical, key -> location.open().snapshot());
  }

  /** Lets the next job see later commits. It must not be called while Flink builds a job. */
  synchronized void release() {
    snapshots.clear();
  }
}
