package io.carbyne.tags.sync;

import io.carbyne.core.connect.Planner;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.Logic;
import io.carbyne.core.expr.ValueMatch;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Value;
import io.carbyne.format.vector.BatchReader;
import io.carbyne.format.vector.LongVector;
import io.carbyne.hbase.client.Bookmark;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64Bitmap;

/**
 * The users that a sync must write: those in the change feed or, if the feed cannot be used, all of
 * them. Their rows are read from the snapshot, so it does not matter how often they changed, or how
 * far an interrupted sync got.
 *
 * @param changed the ids of the changed users, or null for all users
 * @param reason why all users must be written
 */
record Scope(@Nullable Roaring64Bitmap changed, String reason) {
  /**
   * Up to this many ids are pushed down as a filter, so that the scan can use statistics and
   * indexes.
   */
  private static final int MAX_IDS_IN_FILTER = 100_000;

  static Scope everyone(String reason) {
    return new Scope(null, reason);
  }

  static Scope since(Bookmark mark, TableHandle table, Snapshot snapshot, TagColumns columns) {
    if (mark.reflected() == Bookmark.NOTHING) {
      return everyone("the last copy was interrupted");
    } else if (!mark.columns().equals(columns.fingerprint())) {
      return everyone("the columns have changed");
    }
    try {
      if (mark.target() > snapshot.version()
          || !table.snapshotAt(mark.target()).commitId().equals(mark.targetCommit())) {
        return everyone("the table has another history");
      }
      Roaring64Bitmap changed = new Roaring64Bitmap();
      ScanNode feed =
          table.scanChanges(table.storage().location(), mark.reflected() + 1, snapshot.version());
      forEachId(feed, columns, changed::addLong);
      return new Scope(changed, "");
    } catch (CarbyneException e) {
      return switch (e.code()) {
        case VERSION_EXPIRED -> everyone("version " + mark.reflected() + " has been cleaned");
        case UNSUPPORTED, INVALID_ARGUMENT -> everyone("the change feed cannot tell what changed");
        default -> throw e;
      };
    }
  }

  boolean includes(long uid) {
    return changed == null || changed.contains(uid);
  }

  /** Restricts a scan to the users in this scope. The scan may still return other users. */
  ScanNode narrow(ScanNode scan, TagColumns columns) {
    if (changed == null || changed.getLongCardinality() > MAX_IDS_IN_FILTER) {
      return scan;
    }
    List<Value> ids = LongStream.of(changed.toArray()).mapToObj(Value::of).toList();
    return scan.where(
        List.of(
            ids.isEmpty()
                ? Expr.Constant.of(false)
                : ValueMatch.in(scan.column(columns.uid()), ids)));
  }

  /**
   * Returns the users in this scope that the table has. It fails if a row has a null id, or if two
   * rows have the same id.
   */
  Roaring64Bitmap presentIn(ScanNode scan, TagColumns columns) {
    String name = columns.uid().name();
    readIds(scan.where(List.of(Logic.isNull(scan.column(columns.uid())))), columns)
        .forEach(
            batch -> {
              throw unfit("a row whose %s is null. Delete it or give it an id".formatted(name));
            });
    Roaring64Bitmap present = new Roaring64Bitmap();
    forEachId(
        narrow(scan, columns),
        columns,
        uid -> {
          if (present.contains(uid)) {
            throw unfit("two rows with %s %s. Keep one row for each user".formatted(name, uid));
          } else if (includes(uid)) {
            present.addLong(uid);
          }
        });
    return present;
  }

  private static CarbyneException unfit(String problem) {
    return new CarbyneException(
        ErrorCode.BAD_RECORD,
        "The table has %s, and sync again. No user was changed.".formatted(problem));
  }

  private static void forEachId(ScanNode scan, TagColumns columns, LongConsumer action) {
    readIds(scan, columns)
        .forEach(
            batch -> {
              LongVector ids = (LongVector) batch.column(0);
              for (int row = 0; row < batch.rowCount(); row++) {
                if (!ids.isNull(row)) {
                  action.accept(ids.get(row));
                }
              }
            });
  }

  private static BatchReader readIds(ScanNode scan, TagColumns columns) {
    return new Planner(Tasks.IN_THREAD).read(scan.select(Schema.of(columns.uid())));
  }
}
