package io.carbyne.flink;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.carbyne.core.meta.Snapshot;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.configuration.ReadableConfig;

/**
 * The version of each table for the job that one session is building. The first source to ask for a
 * table reads its newest version, and the job's other sources get the same.
 */
final class SharedSnapshots {
  /**
   * Flink makes a new factory for each mention of a table, and gives them nothing in common but the
   * session's configuration. An entry goes when its session does.
   */
  private static final Cache<ReadableConfig, SharedSnapshots> OF_SESSIONS =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  private final Map<Place, Snapshot> snapshots = new HashMap<>();

  private SharedSnapshots() {}

  static SharedSnapshots ofSession(ReadableConfig session) {
    return OF_SESSIONS.get(session, key -> new SharedSnapshots());
  }

  synchronized Snapshot of(Place place) {
    // One folder has many spellings, and one location can be two tables on different endpoints.
    Place canonical = new Place(place.storage().location(), place.hadoop());
    return snapshots.computeIfAbsent(canonical, key -> place.open().snapshot());
  }

  /** Lets the next job see later commits. It must not be called while Flink builds a job. */
  synchronized void release() {
    snapshots.clear();
  }
}
