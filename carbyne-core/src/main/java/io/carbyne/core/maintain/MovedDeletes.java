package io.carbyne.core.maintain;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.manifest.DeletionVectors;
import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.scan.RowSet;
import io.carbyne.core.txn.MovedRows;
import io.carbyne.format.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.roaringbitmap.RoaringBitmap;

/** Finds, in a compaction's new files, the rows that others have deleted from its sources. */
final class MovedDeletes {
  private final Storage storage;
  private final Tasks tasks;
  private final Map<String, List<DataFile>> taken;
  private final MovedRows moves;
  private final RowSet moved = new RowSet();
  private List<Segment> seen;

  MovedDeletes(
      Storage storage,
      Tasks tasks,
      List<Segment> sources,
      Map<String, List<DataFile>> taken,
      MovedRows moves) {
    this.taken = taken;
    this.storage = storage;
    this.tasks = tasks;
    this.moves = moves;
    this.seen = sources;
  }

  /**
   * Returns the deleted positions by new file, given the sources' current state. Only deletes since
   * the last call are searched for.
   */
  Map<Integer, RoaringBitmap> asOf(List<Segment> sources) {
    RowSet gone = new RowSet();
    for (int i = 0; i < sources.size(); i++) {
      addGone(seen.get(i), sources.get(i), gone);
    }
    moved.addAll(moves.find(gone, tasks));
    seen = sources;
    Map<Integer, RoaringBitmap> byFile = new TreeMap<>();
    moved
        .files()
        .forEach(file -> byFile.put(file, requireNonNull(moved.positionsIn(file)).clone()));
    return byFile;
  }

  private void addGone(Segment before, Segment now, RowSet gone) {
    for (DataFile source : requireNonNull(taken.get(before.id()))) {
      int file = source.number();
      int number = moves.numberOf(before.id(), file);
      if (before.hasFile(file) && !now.hasFile(file)) {
        gone.addWholeFile(number);
      } else if (!Objects.equals(before.deletesOf(file), now.deletesOf(file))) {
        gone.add(number, DeletionVectors.read(storage, now.deletesOf(file)));
      }
    }
  }
}
