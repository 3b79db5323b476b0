package io.carbyne.core.log;

import io.carbyne.core.meta.Commit;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.proto.EntryProto;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A table's past, from its horizon on. */
public final class History {
  private final LogReader log;

  History(LogReader log) {
    this.log = log;
  }

  /** Up to this many commits, newest first. */
  public List<Commit> commits(long limit) {
    return log.despiteTrimming(
        saved -> {
          Snapshot latest = log.latest();
          return LongStream.iterate(
                  latest.version(), v -> v >= Math.max(saved.start(), latest.horizon()), v -> v - 1)
              .limit(limit)
              .mapToObj(this::commit)
              .toList();
        });
  }

  /** The oldest version whose commit is still listed. */
  public long oldest() {
    return log.despiteTrimming(saved -> Math.max(saved.start(), log.latest().horizon()));
  }

  /** The last version that was committed at or before a time. */
  public Snapshot asOf(Instant time) {
    return log.at(
        log.despiteTrimming(
            saved -> {
              Snapshot latest = log.latestUnless(whole -> !time.isAfter(whole.time()));
              Instant oldest = commit(Math.max(saved.start(), latest.horizon())).time();
              if (!time.isBefore(oldest)) {
                return lastUntil(time, latest);
              }
              throw latest.horizon() == 0
                  ? new CarbyneException(
                      ErrorCode.NOT_FOUND,
                      "The table at %s did not exist at %s. Choose a time from %s on."
                          .formatted(log.location(), time, oldest))
                  : new CarbyneException(
                      ErrorCode.VERSION_EXPIRED,
                      "The versions of the table at %s before %s have been cleaned by CLEAN FILES. Choose a time from then on."
                          .formatted(log.location(), oldest));
            }));
  }

  /** The first version that was committed at or after a time, which may be yet to come. */
  public long firstFrom(Instant time) {
    Instant justBefore = time.minusNanos(1);
    boolean beforeCreation =
        log.latest().horizon() == 0
            && log.despiteTrimming(saved -> commit(0)).time().isAfter(justBefore);
    return beforeCreation ? 0 : asOf(justBefore).version() + 1;
  }

  /** The last version up to a snapshot's that was committed by a time, or else its horizon. */
  public long lastUntil(Instant time, Snapshot latest) {
    return log.despiteTrimming(
        saved -> {
          long low = Math.max(saved.oldestReadable(), latest.horizon());
          for (long high = latest.version(); low < high; ) {
            long middle = (low + high + 1) >>> 1;
            if (commit(middle).time().isAfter(time)) {
              high = middle - 1;
            } else {
              low = middle;
            }
          }
          return low;
        });
  }

  /**
   * Calls {@code step} with the previous and the new snapshot, for each version after {@code from}
   * up to {@code last}.
   */
  public void replay(Snapshot from, long last, BiConsumer<Snapshot, Snapshot> step) {
    try {
      for (Snapshot before = from, after; before.version() < last; before = after) {
        after = log.advance(before, before.version() + 1);
        step.accept(before, after);
      }
    } finally {
      // Before the log's start, an entry may be missing, or may come from a delayed write that
      // never became a commit.
      log.requireKept(from.version(), log.checkpoints.list().start());
    }
  }

  /**
   * The updates and merges up to a snapshot and since a time, newest first, as far back as the log
   * is retained.
   */
  public List<Commit> updatesSince(Instant time, Snapshot latest) {
    return log.despiteTrimming(
        saved -> {
          List<Commit> updates = new ArrayList<>();
          long oldest = Math.max(saved.start(), latest.horizon());
          long version = latest.milestones().update();
          while (version > oldest) {
            Commit update = commit(version);
            if (update.time().isBefore(time)) {
              break;
            }
            updates.add(update);
            version = log.entries.require(version - 1).getMilestones().getUpdate();
          }
          return updates;
        });
  }

  /**
   * Checks each log file, and replays the log from start to end. Returns a message for each
   * problem.
   */
  public List<String> damage() {
    return log.despiteTrimming(
        saved -> {
          long listed = Math.max(saved.newest(), log.entries.newestAbove(saved.start() - 1));
          // A write folder is named after the version at which its writer began.
          long newest = Math.max(listed, log.folder.newestWriteFrom(listed));
          List<Runnable> checks = new ArrayList<>();
          LongStream.rangeClosed(saved.start(), newest)
              .forEach(version -> checks.add(() -> log.entries.require(version)));
          saved
              .ordinary()
              .forEach(version -> checks.add(() -> log.checkpoints.ordinary().read(version)));
          checks.add(() -> log.advance(log.checkpoints.first(saved), newest));
          return checks.stream().flatMap(History::failureOf).distinct().toList();
        });
  }

  private static Stream<String> failureOf(Runnable check) {
    try {
      check.run();
      return Stream.empty();
    } catch (CarbyneException e) {
      if (e.code() == ErrorCode.STORAGE_FAILURE) {
        throw e;
      }
      return Stream.of(String.valueOf(e.getMessage()));
    }
  }

  /** One commit that the log still has. */
  public Commit commit(long version) {
    EntryProto entry = log.entries.require(version);
    return new Commit(
        version,
        Instant.ofEpochMilli(entry.getTime()),
        entry.getOperation(),
        new TreeMap<>(entry.getDetailsMap()));
  }
}
