package io.carbyne.core.log;

import static io.carbyne.core.testing.TestTables.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.maintain.Cleaner;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.proto.EntryProto;
import io.carbyne.core.testing.FaultyStorage;
import io.carbyne.core.txn.DataMaps;
import io.carbyne.core.txn.Load;
import io.carbyne.core.txn.Overwrite;
import io.carbyne.core.txn.Segments;
import io.carbyne.core.txn.Table;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.NotCreatedException;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommitTest {
  @TempDir Path folder;
  Table table;

  @BeforeEach
  void createTable() {
    table = create(folder, TableDefinition.of(IDS));
  }

  private Table faulty(FaultyStorage.Hook hook) {
    return new Tables().at(new FaultyStorage(table.storage(), hook));
  }

  @Test
  void whicheverCallFailsOrLosesItsReplyTheLoadIsThereOnceOrNotAtAll() {
    for (boolean replyLost : List.of(false, true)) {
      AtomicInteger calls = new AtomicInteger(Integer.MAX_VALUE);
      for (int failing = 0; failing < calls.get(); failing++) {
        int chosen = failing;
        calls.set(0);
        table = create(folder, TableDefinition.of(IDS));
        List<Path> before = files(table);
        Table faulty =
            faulty(
                (method, path, real) -> {
                  if (calls.getAndIncrement() != chosen) {
                    return real.get();
                  }
                  if (replyLost) {
                    var unused = real.get();
                  }
                  calls.set(Integer.MAX_VALUE / 2);
                  throw FaultyStorage.failure();
                });
        try {
          append(faulty, ids(0, 3));
          assertThat(rows(table)).isEqualTo(ids(0, 3));
        } catch (CarbyneException e) {
          assertThat(e.code()).isEqualTo(ErrorCode.STORAGE_FAILURE);
          assertThat(files(table)).isEqualTo(before);
        }
      }
    }
  }

  @Test
  void aPutThatLandsLateFindsItsFiles() {
    List<Supplier<Object>> delayed = new ArrayList<>();
    Table faulty =
        faulty(
            (method, path, real) -> {
              if (method.equals("createIfAbsent")) {
                delayed.add(real);
                throw FaultyStorage.failure();
              }
              return real.get();
            });
    assertThatThrownBy(() -> append(faulty, ids(0, 3)))
        .hasMessageContaining("unknown whether version 1");
    assertThat(rows(table)).isEmpty();
    assertThat(delayed.stream().map(Supplier::get).toList()).containsExactly(true, false, false);
    assertThat(rows(table)).isEqualTo(ids(0, 3));
  }

  @Test
  void theLoserOfARaceCommitsAfterTheWinner() {
    AtomicBoolean raced = new AtomicBoolean();
    Table slow =
        faulty(
            (method, path, real) -> {
              if (method.equals("createIfAbsent") && !raced.getAndSet(true)) {
                append(table, ids(0, 2));
              }
              return real.get();
            });
    assertThat(append(slow, ids(2, 4)).segmentId()).isEqualTo("1");
    assertThat(rows(table)).isEqualTo(ids(0, 4));
  }

  @Test
  void aPutIntoANumberThatWasTrimmedIsALostRace() {
    AtomicBoolean raced = new AtomicBoolean();
    Table slow =
        faulty(
            (method, path, real) -> {
              if (method.equals("createIfAbsent") && !raced.getAndSet(true)) {
                LongStream.range(0, 51).forEach(i -> append(table, ids(i, i + 1)));
                table.storage().delete(path);
              }
              return real.get();
            });
    append(slow, ids(51, 52));
    assertThat(rows(table)).isEqualTo(ids(0, 52));
  }

  /** Appends a range of ids, one a commit. */
  static final class Appender {
    public static void main(String[] arguments) {
      Table table = open(Path.of(arguments[0]));
      long first = Long.parseLong(arguments[1]);
      LongStream.range(first, first + 150).forEach(id -> append(table, ids(id, id + 1)));
    }
  }

  @Test
  void twoProcessesThatLoadAtOnceBothCommit() throws Exception {
    Process first = start(Appender.class, "128m", table.storage().location(), "0");
    Process second = start(Appender.class, "128m", table.storage().location(), "150");
    assertSucceeds(first);
    assertSucceeds(second);
    assertThat(bag(rows(table))).isEqualTo(bag(ids(0, 300)));
    assertThat(table.snapshot().segments()).hasSize(300);
  }

  @Test
  void aLabelIsTakenOnceEvenByLoadsThatOverlap() {
    Load first = begin(table).labelled("monday");
    Load second = begin(table).labelled("monday");
    assertThat(commit(first, ids(0, 2)).skipped()).isFalse();
    List<Path> before = files(table);
    assertThat(commit(second, ids(0, 2)).skipped()).isTrue();
    assertThat(files(table)).isEqualTo(before);
    new Segments(table).restore(table.log().at(0));
    assertThat(begin(table).labelled("monday").isRepeat()).isTrue();
  }

  @Test
  void anOverwriteRemovesWhatCameMeanwhileUnlessItReadTheTable() {
    Load blind = begin(table).overwriting(Overwrite.ENTIRE_TABLE);
    Load reading = begin(table).overwriting(Overwrite.ENTIRE_TABLE).readingTable(table.snapshot());
    append(table, ids(0, 2));
    assertThatThrownBy(() -> commit(reading, ids(5, 6))).hasMessageContaining("run it again");
    assertThat(rows(table)).isEqualTo(ids(0, 2));
    commit(blind, ids(7, 8));
    assertThat(rows(table)).isEqualTo(ids(7, 8));
  }

  @Test
  void aLoadDoesNotCommitToAnotherTableInTheSamePlace() {
    Load load = begin(table);
    table.drop();
    table.create(TableDefinition.of(IDS));
    assertThatThrownBy(() -> commit(load, ids(0, 1))).hasMessageContaining("was replaced");
    assertThat(files(table)).hasSize(2);
  }

  @Test
  void aPutThatSurelyFailedIsARefusalUnlessAnEarlierOneMayLand() {
    List<Path> before = files(table);
    assertThatThrownBy(() -> append(refusingAfter(0), ids(0, 3)))
        .isInstanceOfSatisfying(
            CarbyneException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.STORAGE_FAILURE));
    assertThat(files(table)).isEqualTo(before);
    assertThatThrownBy(() -> append(refusingAfter(1), ids(0, 3)))
        .hasMessageContaining("unknown whether");
  }

  private Table refusingAfter(int timeouts) {
    AtomicInteger puts = new AtomicInteger();
    return faulty(
        (method, path, real) -> {
          if (method.equals("createIfAbsent")) {
            throw puts.getAndIncrement() < timeouts
                ? FaultyStorage.failure()
                : NotCreatedException.failure(path, new IOException("Read-only"), "Allow writes.");
          }
          return real.get();
        });
  }

  @Test
  void aLoadsSortOptionsNeverBecomeTheTables() {
    TableDefinition replacement =
        TableDefinition.of(Schema.of(Field.of(2, "n", Type.BIGINT)))
            .withProperty("SORT_COLUMNS", "n");
    Load load = begin(table).replacingTable(replacement).sortingBy(Map.of("SORT_SCOPE", "no_sort"));
    assertThat(load.plan().sortedBy()).isEmpty();
    commit(load, ids(0, 2));
    assertThat(table.snapshot().definition()).isEqualTo(replacement);
  }

  @Test
  void aPutWhoseRetryFindsItsOwnEntrySucceeds() {
    Table retrying =
        faulty(
            (method, path, real) -> {
              Object reply = real.get();
              return method.equals("createIfAbsent") ? real.get() : reply;
            });

    append(retrying, ids(0, 3));

    assertThat(rows(table)).isEqualTo(ids(0, 3));
    assertThat(table.snapshot().version()).isOne();
  }

  @Test
  void aStorageThatFailsThePutAndTheReadBackLeavesTheOutcomeUnknownAndTheFilesThere() {
    AtomicBoolean down = new AtomicBoolean();
    List<Path> written = new ArrayList<>();
    Table faulty =
        faulty(
            (method, path, real) -> {
              if (method.equals("createIfAbsent") && !down.getAndSet(true)) {
                written.addAll(files(table));
              }
              // Deletes still work, so that one would show.
              if (down.get() && !method.equals("delete")) {
                throw FaultyStorage.failure();
              }
              return real.get();
            });

    assertThatThrownBy(() -> append(faulty, ids(0, 3)))
        .isInstanceOfSatisfying(
            CarbyneException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.COMMIT_UNKNOWN));
    assertThat(files(table))
        .isEqualTo(written)
        .anyMatch(file -> file.toString().endsWith(".carbyne"));
  }

  @Test
  void aStatementWhoseSnapshotIsCleanedAwayIsWorkedOutAnew() {
    append(table, ids(0, 3));
    AtomicBoolean raced = new AtomicBoolean();
    Table slow =
        faulty(
            (method, path, real) -> {
              if (path.startsWith("data/") && !raced.getAndSet(true)) {
                commit(begin(table).overwriting(Overwrite.ENTIRE_TABLE), ids(5, 7));
                Cleaner.clean(table, Tasks.IN_THREAD, CleanOptions.FORCED);
              }
              return real.get();
            });
    Snapshot seen = slow.snapshot();
    DataMap index =
        slow.reader().indexes().define(seen, "by_id", "lookup", List.of("id"), Map.of(), false);
    new DataMaps(slow).create(seen, index, false);
    assertThat(new DataMaps(table).coverage(table.snapshot(), index).rows()).isEqualTo(2);
  }

  @Test
  void aCommitThatTooManyOthersFollowIsUnknownAndNeverMadeTwice() {
    AtomicBoolean raced = new AtomicBoolean();
    Table slow =
        faulty(
            (method, path, real) -> {
              Object reply = real.get();
              if (method.equals("createIfAbsent") && !raced.getAndSet(true)) {
                LongStream.range(0, 256)
                    .forEach(i -> table.commit("LABEL", draft -> draft.takeLabel("l" + i)));
              }
              return reply;
            });
    assertThatThrownBy(() -> append(slow, ids(0, 3))).hasMessageContaining("too many commits");
    assertThat(rows(table)).isEqualTo(ids(0, 3));
  }

  @Test
  void aPutWhoseDraftACleanUpDeletedIsALostRace() {
    AtomicBoolean raced = new AtomicBoolean();
    Table slow =
        faulty(
            (method, path, real) -> {
              if (method.equals("createIfAbsent") && !raced.getAndSet(true)) {
                append(table, ids(0, 2));
                throw NotCreatedException.failure(path, new IOException("No draft"), "");
              }
              return real.get();
            });
    append(slow, ids(2, 4));
    assertThat(rows(table)).isEqualTo(ids(0, 4));
  }

  @Test
  void aCommitIsNeverOlderThanTheOneBefore() {
    Instant tomorrow = Instant.now().plus(Duration.ofDays(1)).truncatedTo(ChronoUnit.MILLIS);
    table
        .log()
        .entries
        .flat()
        .createIfAbsent(
            EntryProto.newBuilder()
                .setVersion(1)
                .setTime(tomorrow.toEpochMilli())
                .setParentCommitId(table.snapshot().commitId())
                .addCommitIds("from a fast clock")
                .build());
    append(table, ids(0, 1));
    assertThat(table.snapshot().time()).isEqualTo(tomorrow);
  }

  @Test
  void aCommitHoldsThoughItsCheckpointFails() {
    LongStream.range(1, 50).forEach(i -> table.commit("LABEL", draft -> draft.takeLabel("l" + i)));
    Table failing =
        faulty(
            (method, path, real) -> {
              if (method.equals("createIfAbsent") && path.startsWith("_log/checkpoints/")) {
                throw FaultyStorage.failure();
              }
              return real.get();
            });
    append(failing, ids(0, 3));
    assertThat(rows(table)).isEqualTo(ids(0, 3));
    assertThat(table.storage().list("_log/checkpoints")).isEmpty();
  }

  @Test
  void aPutThatLandsLateFindsItsIndexFiles() {
    append(table, ids(0, 3));
    List<Supplier<Object>> delayed = new ArrayList<>();
    Table faulty =
        faulty(
            (method, path, real) -> {
              if (method.equals("createIfAbsent")) {
                delayed.add(real);
                throw FaultyStorage.failure();
              }
              return real.get();
            });
    Snapshot seen = table.snapshot();
    DataMap index =
        table.reader().indexes().define(seen, "by_id", "lookup", List.of("id"), Map.of(), false);
    assertThatThrownBy(() -> new DataMaps(faulty).create(seen, index, false))
        .hasMessageContaining("unknown whether");
    assertThat(delayed.get(0).get()).isEqualTo(true);
    assertThat(table.snapshot().derived().files())
        .singleElement()
        .matches(file -> table.storage().exists(file.path()));
  }
}
