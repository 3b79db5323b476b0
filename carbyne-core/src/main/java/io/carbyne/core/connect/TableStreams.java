package io.carbyne.core.connect;

import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.StreamMark;
import io.carbyne.core.stream.NamedStreams;
import io.carbyne.core.txn.Table;
import java.util.List;

/** Starts, stops and forgets the named streams whose checkpoints a table holds. */
public final class TableStreams {
  private final NamedStreams streams;

  TableStreams(Table table) {
    this.streams = new NamedStreams(table);
  }

  /** Returns the canonical form of a stream's name. Refuses an invalid name. */
  public static String canonicalName(String name) {
    return NamedStreams.canonical(name);
  }

  /** The named streams of a version, by name. */
  public static List<StreamMark> in(Snapshot snapshot) {
    return NamedStreams.in(snapshot);
  }

  /** Begins a new generation. From then on, a process that ran the stream before is refused. */
  public StreamMark start(String name, String source) {
    return streams.start(name, source);
  }

  /** Refuses the next batch of each stream, wherever it runs. The checkpoints stay. */
  public void stopAll() {
    streams.stopAll();
  }

  /** Deletes a stream's checkpoint, and says whether the table knew it. The rows stay. */
  public boolean drop(String name) {
    return streams.drop(name);
  }
}
