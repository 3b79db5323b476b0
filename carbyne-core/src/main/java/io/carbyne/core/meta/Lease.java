package io.carbyne.core.meta;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import org.jspecify.annotations.Nullable;

/**
 * One running stream's right to write, which ends when the stream is stopped or started elsewhere.
 *
 * @param name null for a query that keeps its own checkpoint, and is known by its id
 */
public record Lease(@Nullable String name, long generation) {
  public static final Lease UNNAMED = new Lease(null, 0);

  public boolean holdsIn(Snapshot snapshot) {
    StreamMark mark = name == null ? null : snapshot.streams().get(name);
    return name == null || (mark != null && mark.generation() == generation);
  }

  /** The stream's mark before a batch, or null if the table already has that batch. */
  public @Nullable StreamMark before(StreamMark.Epoch epoch, Snapshot snapshot) {
    if (!holdsIn(snapshot)) {
      throw new CarbyneException(
          ErrorCode.COMMIT_CONFLICT,
          "Stream %s has been stopped, dropped or started again elsewhere, so this run of it ends. No row is lost."
              .formatted(name));
    }
    String key = name != null ? name : keyOf(epoch.queryId());
    StreamMark mark = snapshot.streams().getOrDefault(key, new StreamMark(key, "", 0, "", null, 0));
    StreamMark.Epoch last = mark.last();
    if (last == null
        || (last.queryId().equals(epoch.queryId()) && last.number() < epoch.number())) {
      return mark;
    } else if (last.equals(epoch)) {
      return null;
    }
    throw new CarbyneException(
        ErrorCode.COMMIT_CONFLICT,
        "The table has the batches of %s up to %s, and its checkpoint now gives another batch %s. The checkpoint was lost or set back, or another process uses it. %s"
            .formatted(
                name != null ? "stream " + name : key,
                last.number(),
                epoch.number(),
                name != null
                    ? "DROP STREAM, and create it again from the offsets that you want."
                    : "Start the query with a new checkpoint folder, from the offsets that you want."));
  }

  /** The name of the mark of a query that has no name. */
  public static String keyOf(String queryId) {
    return "query " + queryId;
  }
}
