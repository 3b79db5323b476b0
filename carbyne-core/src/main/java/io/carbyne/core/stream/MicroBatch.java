package io.carbyne.core.stream;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.log.Draft;
import io.carbyne.core.manifest.ManifestPart;
import io.carbyne.core.meta.Lease;
import io.carbyne.core.meta.MaintenanceSetting;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.SegmentState;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.SortScope;
import io.carbyne.core.meta.StreamMark;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.TableProperties;
import io.carbyne.core.meta.Updates;
import io.carbyne.core.txn.NewRows;
import io.carbyne.core.txn.NewSegment;
import io.carbyne.core.txn.Transaction;
import io.carbyne.core.write.WritePlan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Adds one epoch's files to the open streaming segment, unless that epoch is already committed. */
public final class MicroBatch {
  /**
   * A streaming segment's file limit. It is low, because a query opens every file that statistics
   * do not rule out.
   */
  static final int MAX_FILES = 64;

  private final Transaction transaction;
  private final Lease lease;
  private final StreamMark.Epoch epoch;
  private final long maxBytes;
  private final WritePlan plan;
  private final Instant start = Instant.now();
  private @Nullable NewSegment written;
  private Segment.@Nullable Manifest writtenAfter;

  /** The settings are those that count where the table has no property. */
  public MicroBatch(
      Transaction transaction,
      Lease lease,
      StreamMark.Epoch epoch,
      Map<MaintenanceSetting, String> settings) {
    this(transaction, lease, epoch, settings, transaction.begin().definition());
  }

  /** A batch whose files may have been written for an earlier definition of the table. */
  public MicroBatch(
      Transaction transaction,
      Lease lease,
      StreamMark.Epoch epoch,
      Map<MaintenanceSetting, String> settings,
      TableDefinition definition) {
    this.transaction = transaction;
    this.lease = lease;
    this.epoch = epoch;
    this.maxBytes =
        Long.parseLong(
            MaintenanceSetting.STREAMING_SEGMENT_MAX_SIZE.valueIn(
                transaction.begin().definition().properties(), settings));
    this.plan =
        new WritePlan(
            transaction.table().storage(),
            transaction.folder(),
            isKeyed()
                ? definition
                : definition.withProperty(TableProperties.SORT_SCOPE, SortScope.NO_SORT.name()),
            false);
    // A stream that will be refused should learn it before it does the work.
    lease.before(epoch, transaction.begin());
  }

  /**
   * Each batch of a table with a primary key is an ordinary segment, since the next batch must find
   * its keys.
   */
  private boolean isKeyed() {
    return transaction.begin().definition().primaryKey().isPresent();
  }

  public WritePlan plan() {
    return plan;
  }

  /** Commits the files of one attempt of each task, and gives the table as it then is. */
  public Snapshot commit(List<ManifestPart> parts) {
    return commit(parts, base -> {});
  }

  /**
   * Commits as above, but first runs a precondition on the snapshot that the batch would follow.
   * The precondition throws to prevent the commit.
   */
  public Snapshot commit(List<ManifestPart> parts, Consumer<Snapshot> precondition) {
    long rows = parts.stream().mapToLong(ManifestPart::changeCount).sum();
    StreamMark known = lease.before(epoch, transaction.begin());
    // A first batch counts even if empty, since its checkpoint fixes where the stream begins.
    if (rows == 0 && (known == null || known.last() != null)) {
      return transaction.begin();
    }
    NewRows upserts =
        isKeyed() ? new NewRows(transaction, plan, parts, start, NewRows.Statement.APPEND) : null;
    AtomicBoolean replayed = new AtomicBoolean();
    Snapshot after =
        transaction.commit(
            "STREAM",
            draft -> {
              StreamMark mark = lease.before(epoch, draft.base());
              replayed.set(mark == null);
              if (mark != null) {
                precondition.accept(draft.base());
                draft.put(mark.after(epoch, rows));
                draft.note("rows added", upserts == null ? rows : 0);
                if (rows > 0) {
                  NewRows.requireFit(transaction, plan.definition(), draft.base().definition());
                  if (upserts == null) {
                    append(draft, parts);
                  } else {
                    upserts.addTo(draft);
                  }
                }
                draft.note("stream", mark.name());
                draft.note("epoch", epoch.number());
              }
            });
    if (replayed.get()) {
      transaction.discard(transaction.folder());
    } else if (upserts != null) {
      upserts.discardKeys();
    }
    return after;
  }

  private void append(Draft draft, List<ManifestPart> parts) {
    int schema = draft.numberOf(plan.definition().schema());
    Segment open =
        draft.base().segments().values().stream()
            .filter(segment -> segment.status() == Segment.Status.STREAMING)
            .findAny()
            .orElse(null);
    if (open != null && open.schema() != schema) {
      draft.put(open.finished());
      open = null;
    }
    Segment all =
        manifestAfter(open, parts).named(open != null ? open.id() : draft.newSegmentId(), schema);
    Segment.Totals totals =
        parts.stream()
            .map(ManifestPart::totals)
            .reduce(open != null ? open.live() : Segment.Totals.ZERO, Segment.Totals::plus);
    SegmentState state =
        new SegmentState(
            Segment.Status.STREAMING,
            totals,
            open != null ? open.state().removedFiles() : Set.of(),
            open != null ? open.state().deletes() : Map.of(),
            "",
            Map.of(),
            open != null ? open.updates() : Updates.NONE);
    Segment grown = all.with(state);
    draft.put(
        grown.fileCount() >= MAX_FILES || totals.bytes() >= maxBytes ? grown.finished() : grown);
    draft.note("segment", grown.id());
  }

  /** Lists the open segment's files and then the new ones, so that each keeps its number. */
  private NewSegment manifestAfter(@Nullable Segment open, List<ManifestPart> parts) {
    Segment.Manifest previous = open == null ? null : open.manifest();
    if (written == null || !Objects.equals(previous, writtenAfter)) {
      if (written != null) {
        plan.storage().delete(requireNonNull(written.manifest()).path());
      }
      List<ManifestPart> all = new ArrayList<>(parts);
      if (open != null) {
        all.add(0, ManifestPart.of(plan.storage(), open));
      }
      written = NewSegment.write(plan, all, start);
      writtenAfter = previous;
    }
    return written;
  }
}
