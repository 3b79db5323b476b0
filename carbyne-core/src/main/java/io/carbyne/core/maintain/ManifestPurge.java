package io.carbyne.core.maintain;

import io.carbyne.core.manifest.ManifestEraser;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.txn.Table;
import io.carbyne.core.txn.Transaction;
import io.carbyne.format.file.DataFileWriter;
import io.carbyne.format.type.Schema;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Gives new manifests and statistics to the segments that have lost whole files, since the old ones
 * hold values of those files.
 */
final class ManifestPurge {
  private ManifestPurge() {}

  /**
   * It is a commit of its own because the moves of a compaction are found beside its segment's
   * manifest, and must not be taken for those of these segments.
   */
  static void run(Table table) {
    Transaction.run(table, table.snapshot(), ManifestPurge::attempt);
  }

  private static Snapshot attempt(Transaction transaction) {
    Snapshot begin = transaction.begin();
    ManifestEraser eraser = new ManifestEraser(transaction.table().reader().files());
    Map<Segment, Segment> erased = new LinkedHashMap<>();
    for (Segment segment : begin.liveSegments()) {
      Schema stored = begin.schemas().get(segment.schema());
      if (!segment.isStreamed() && ManifestEraser.hasTraces(segment, stored)) {
        erased.put(
            segment,
            eraser.erase(
                segment,
                stored,
                transaction.folder() + "/index-" + erased.size() + DataFileWriter.SUFFIX));
      }
    }
    if (erased.isEmpty()) {
      return begin;
    }
    return transaction.commit(
        "COMPACT PURGE",
        draft -> {
          // A restore may bring back a file whose statistics the new manifest lacks.
          transaction.requireNoRestore(draft.base());
          erased.forEach(
              (before, after) -> {
                Segment now = draft.base().liveSegment(before.id());
                if (now != null) {
                  if (!now.manifest().equals(before.manifest())) {
                    throw transaction.conflict("was purged");
                  }
                  draft.put(after.with(now.state()));
                }
              });
          draft.markAsRearrangement();
        });
  }
}
