package io.carbyne.core.txn;

import io.carbyne.core.manifest.DeletionReader;
import io.carbyne.core.manifest.DeletionVectors;
import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.DeletionVector;
import io.carbyne.core.meta.Segment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Takes rows out of segments: a file that loses all is removed, and others get a new bitmap. */
public final class Deletions {
  private final Transaction transaction;
  private final Table table;
  private @Nullable String written;
  private int attempts;

  /**
   * Rows to take out of one segment, as it is in the snapshot to commit on.
   *
   * @param positions by file number
   */
  public record Request(
      Segment segment, Set<Integer> wholeFiles, Map<Integer, RoaringBitmap> positions) {}

  private List<Request> lastRequests = List.of();
  private List<Segment> lastResult = List.of();

  public Deletions(Transaction transaction) {
    this.transaction = transaction;
    this.table = transaction.table();
  }

  /**
   * Writes the deletion vectors, and returns the changed segments. A retry with the same requests
   * writes nothing. A retry with different requests deletes what was written before.
   */
  public List<Segment> apply(List<Request> requests) {
    if (!requests.equals(lastRequests)) {
      if (written != null) {
        transaction.discard(written);
      }
      written = transaction.folder() + "/deletes-" + attempts++ + ".roaring";
      try (DeletionVectors file = new DeletionVectors(table.storage(), written);
          DeletionReader old = new DeletionReader(table.storage())) {
        lastResult = requests.stream().map(request -> apply(request, old, file)).toList();
      }
      lastRequests = requests;
    }
    return lastResult;
  }

  private Segment apply(Request request, DeletionReader old, DeletionVectors out) {
    Segment segment = request.segment();
    List<DataFile> files = table.allFiles(segment);
    List<DataFile> removed =
        new ArrayList<>(request.wholeFiles().stream().map(files::get).toList());
    Map<Integer, DeletionVector> vectors = new HashMap<>();
    request
        .positions()
        .forEach(
            (file, rows) -> {
              RoaringBitmap deleted = old.read(segment.deletesOf(file));
              if (RoaringBitmap.intersects(deleted, rows)) {
                throw transaction.conflict("had the same rows deleted");
              }
              deleted.or(rows);
              if (deleted.getCardinality() == files.get(file).rowCount()) {
                removed.add(files.get(file));
              } else {
                vectors.put(file, out.add(deleted));
              }
            });
    return segment.without(removed, vectors);
  }
}
