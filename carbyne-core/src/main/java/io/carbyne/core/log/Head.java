package io.carbyne.core.log;

import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.proto.EntryProto;
import io.carbyne.core.proto.HintProto;
import java.util.List;
import java.util.stream.Stream;

/**
 * A snapshot, with the entries that lead to it from the last checkpoint. A writer stores those
 * entries as the log's hint, so that a new reader gets them all in one request.
 */
record Head(Snapshot snapshot, List<EntryProto> tail) {
  /** A longer hint would cost each commit more than it saves a reader. */
  private static final int MAX_TAIL_BYTES = 512 << 10;

  Head(Snapshot snapshot) {
    this(snapshot, List.of());
  }

  /** The head after more entries, which lead to a snapshot. */
  Head plus(List<EntryProto> entries, Snapshot next) {
    // The entries up to the horizon may hold values that were erased.
    long checkpoint =
        Math.max(next.horizon(), next.version() - next.version() % Checkpoints.INTERVAL);
    List<EntryProto> longer =
        Stream.concat(tail.stream(), entries.stream())
            .filter(entry -> checkpoint == 0 || entry.getVersion() > checkpoint)
            .toList();
    return new Head(next, longer);
  }

  HintProto hint() {
    // With only the newest entry, a hint still shows when that entry is lost.
    List<EntryProto> stored =
        tail.stream().mapToLong(EntryProto::getSerializedSize).sum() > MAX_TAIL_BYTES
            ? tail.subList(tail.size() - 1, tail.size())
            : tail;
    long checkpoint = snapshot.version() - stored.size();
    return HintProto.newBuilder()
        .setCheckpoint(checkpoint)
        .setIsStart(checkpoint == snapshot.horizon())
        .addAllEntries(stored)
        .build();
  }
}
