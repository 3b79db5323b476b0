package io.carbyne.core.txn;

import io.carbyne.core.log.Draft;
import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.DeletionVector;
import io.carbyne.core.meta.SchemaMapping;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.scan.RowAddresses;
import io.carbyne.core.scan.RowSet;
import io.carbyne.format.type.Schema;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Deletes rows that were chosen in a transaction's starting snapshot from the snapshot that it
 * commits on.
 */
final class RowRemoval {
  private final Transaction transaction;
  private final Deletions deletions;
  private final List<Deletions.Request> wanted;
  private final Map<String, Long> movedBySegment = new HashMap<>();
  private final long rowCount;

  /**
   * Prepares the removal of some rows.
   *
   * @param updatedByFile how many of the rows are written anew, by their file's number in addresses
   */
  RowRemoval(Transaction transaction, RowSet rows, Map<Integer, Long> updatedByFile) {
    this.transaction = transaction;
    this.deletions = new Deletions(transaction);
    RowAddresses addresses = new RowAddresses(transaction.begin());
    this.wanted = bySegment(rows, addresses);
    this.rowCount = wanted.stream().mapToLong(this::rowsOf).sum();
    updatedByFile.forEach(
        (file, count) -> movedBySegment.merge(addresses.segmentOf(file).id(), count, Long::sum));
  }

  long rowCount() {
    return rowCount;
  }

  /**
   * Reports a conflict if a concurrent commit may have invalidated the choice of rows.
   *
   * @param current the definition that the table has after the commit
   * @param addsRows whether the commit may add rows too, in which case it conflicts with any
   *     concurrent update or merge
   */
  void requireCurrent(Draft draft, TableDefinition current, boolean addsRows) {
    transaction.requireNoRestore(draft.base());
    if (addsRows && draft.base().milestones().update() > transaction.begin().version()) {
      throw transaction.conflict("was updated");
    }
    Schema read = transaction.definition().schema();
    if (!SchemaMapping.fits(read, current)
        || !current.schema().fields().containsAll(read.fields())) {
      throw transaction.conflict("had its columns changed");
    }
  }

  void apply(Draft draft) {
    for (Segment left :
        deletions.apply(wanted.stream().map(request -> on(draft.base(), request)).toList())) {
      draft.put(left.with(left.updates().plusMoved(movedBySegment.getOrDefault(left.id(), 0L))));
    }
    draft.note("rows removed", rowCount);
  }

  private static List<Deletions.Request> bySegment(RowSet rows, RowAddresses addresses) {
    Map<String, Deletions.Request> requests = new LinkedHashMap<>();
    rows.files()
        .forEach(
            number -> {
              Segment segment = addresses.segmentOf(number);
              Deletions.Request request =
                  requests.computeIfAbsent(
                      segment.id(),
                      id -> new Deletions.Request(segment, new HashSet<>(), new TreeMap<>()));
              int file = number - addresses.firstFileOf(segment);
              RoaringBitmap positions = rows.positionsIn(number);
              if (positions == null) {
                request.wholeFiles().add(file);
              } else {
                request.positions().put(file, positions);
              }
            });
    return List.copyOf(requests.values());
  }

  private long rowsOf(Deletions.Request request) {
    long rows =
        request.positions().values().stream().mapToLong(RoaringBitmap::getLongCardinality).sum();
    List<DataFile> files = transaction.table().allFiles(request.segment());
    for (int file : request.wholeFiles()) {
      DeletionVector deleted = request.segment().deletesOf(file);
      rows += files.get(file).rowCount() - (deleted == null ? 0 : deleted.rows());
    }
    return rows;
  }

  /**
   * Rebases a request on the segment's current state. It conflicts if the requested files are gone.
   */
  private Deletions.Request on(Snapshot base, Deletions.Request request) {
    Segment read = request.segment();
    Segment now = base.liveSegment(read.id());
    if (now == null
        || !Stream.concat(request.wholeFiles().stream(), request.positions().keySet().stream())
            .allMatch(now::hasFile)) {
      throw transaction.conflict("had files removed or rewritten");
    }
    if (!request.wholeFiles().stream()
        .allMatch(file -> Objects.equals(read.deletesOf(file), now.deletesOf(file)))) {
      throw transaction.conflict("had the same rows deleted");
    }
    return new Deletions.Request(now, request.wholeFiles(), request.positions());
  }
}
