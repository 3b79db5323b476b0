package io.carbyne.core.log;

import static io.carbyne.core.testing.TestTables.*;
import static io.carbyne.core.testing.TestTables.files;
import static io.carbyne.core.testing.TestTables.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.maintain.Cleaner;
import io.carbyne.core.maintain.Compactor;
import io.carbyne.core.maintain.Verifier;
import io.carbyne.core.manifest.ManifestPart;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.CleanResult;
import io.carbyne.core.meta.PrimaryKey;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.proto.EntryProto;
import io.carbyne.core.testing.FaultyStorage;
import io.carbyne.core.testing.TestTables;
import io.carbyne.core.txn.Load;
import io.carbyne.core.txn.Segments;
import io.carbyne.core.txn.Table;
import io.carbyne.core.txn.Tags;
import io.carbyne.format.storage.NotCreatedException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LongLogTest {
  @TempDir Path folder;
  Table table;
  final List<String> requests = new CopyOnWriteArrayList<>();

  @BeforeEach
  void createTable() {
    table = open(folder);
    table.create(TableDefinition.of(IDS));
  }

  private void commitUpTo(long version) {
    while (table.snapshot().version() < version) {
      table.commit("LABEL", draft -> draft.takeLabel("l" + draft.version()));
    }
  }

  private Table counted() {
    return new Tables()
        .at(
            new FaultyStorage(
                table.storage(),
                (method, path, real) -> {
                  requests.add(method + " " + path);
                  return real.get();
                }));
  }

  private int requestsOf(Runnable work) {
    requests.clear();
    work.run();
    return requests.size();
  }

  private CleanResult cleanUpTo(Table cleaned, Instant time) {
    return Cleaner.clean(
        cleaned,
        Tasks.IN_THREAD,
        new CleanOptions(false, false, Optional.of(Duration.between(time, Instant.now()))));
  }

  /** A time between two commits, with room for the clean-up's own clock to have moved on. */
  private static Instant pause() throws InterruptedException {
    Instant now = Instant.now();
    Thread.sleep(400);
    return now;
  }

  @Test
  void findingTheNewestVersionTakesTwoRequestsOrFiveAtEveryAge() {
    for (long version = 0; version <= 210; version++) {
      commitUpTo(version);
      Table reader = counted();
      assertThat(requestsOf(reader::snapshot)).as("%s", requests).isLessThanOrEqualTo(5);
      assertThat(reader.snapshot()).isEqualTo(table.snapshot());
      boolean atAFoldersEnd = version >= 99 && (version + 4) % 100 <= 4;
      assertThat(requestsOf(reader::snapshot)).as("%s", requests).isEqualTo(atAFoldersEnd ? 3 : 2);
    }
  }

  @Test
  void noFolderGrowsWithTheLogAndCleanUpRemovesThoseThatItEmpties() throws IOException {
    commitUpTo(95);
    LongStream.range(0, 120).forEach(i -> append(table, ids(i, i + 1)));
    assertThat(table.storage().list("data")).hasSize(6);
    assertThat(table.storage().list("_log/v0xxxxx")).containsExactlyInAnyOrder("v1xx", "v2xx");
    assertThat(table.log().history().damage()).isEmpty();
    new Segments(table).truncate();
    assertThat(Cleaner.clean(table, Tasks.IN_THREAD, CleanOptions.FORCED).logEntries())
        .isEqualTo(217);
    assertThat(table.storage().list("_log/v0xxxxx")).containsExactly("v2xx");
    assertThat(files(table)).hasSize(3);
    table.drop();
    assertThat(folder).doesNotExist();
  }

  /** Rewrites the log as release 0.1.0 would have left it: in one folder, and with no hint. */
  private void flatten() {
    Entries entries = table.log().entries;
    List<EntryProto> all = entries.require(0, table.snapshot().version());
    table.storage().delete(TableFolder.LOG);
    for (EntryProto entry : all) {
      entries
          .flat()
          .createIfAbsent(
              entry.toBuilder()
                  .clearRequiredFeatures()
                  .setMilestones(
                      entry.getMilestones().toBuilder().clearFirstNested().clearReaches())
                  .build());
    }
    table = open(folder);
  }

  @Test
  void aLongFlatLogGoesOnInNestedFoldersAfterAnEntryThatOlderReleasesRefuse() {
    append(table, ids(0, 1));
    commitUpTo(130);
    flatten();
    Table behind = open(folder);
    assertThat(behind.snapshot().version()).isEqualTo(130);
    LongStream.range(1, 4).forEach(i -> append(table, ids(i, i + 1)));
    assertThat(table.log().entries.flat().require(131).getRequiredFeaturesList())
        .containsExactly("nested folders");
    assertThat(table.storage().list("_log/v0xxxxx/v1xx")).hasSize(2);
    assertThat(rows(behind)).isEqualTo(ids(0, 4));
    table.storage().delete(Hint.PATH);
    assertThat(rows(open(folder))).isEqualTo(ids(0, 4));
    assertThat(open(folder).log().at(120).labels()).hasSize(119);
    assertThat(table.log().history().damage()).isEmpty();
  }

  @Test
  void cleanUpKeepsWhatLateCommitsNameWithoutReadingTheRestOfTheLog() throws InterruptedException {
    commitUpTo(100);
    append(table, ids(0, 1));
    Snapshot restored = table.snapshot();
    new Segments(table).truncate();
    append(table, ids(1, 2));
    Load slow = begin(table);
    ManifestPart written = write(slow, ids(2, 3));
    new Segments(table).truncate();
    Instant horizon = pause();
    commitUpTo(110);
    slow.commit("INSERT", List.of(written));
    commitUpTo(120);
    new Segments(table).restore(restored);
    new Segments(table).truncate();
    commitUpTo(400);
    Table cleaner = counted();
    CleanResult result = cleanUpTo(cleaner, horizon);
    assertThat(result.horizon()).isEqualTo(104);
    assertThat(result.files()).as("the second load and its manifest").isEqualTo(2);
    assertThat(requests)
        .filteredOn(request -> request.matches("open _log/v.*0[23].."))
        .hasSizeLessThan(3);
    assertThat(Verifier.verify(table).problems()).isEmpty();
    new Segments(table).restore(table.log().at(111));
    assertThat(rows(open(folder))).isEqualTo(ids(2, 3));
    new Segments(table).restore(table.log().at(121));
    assertThat(rows(open(folder))).isEqualTo(ids(0, 1));
  }

  @Test
  void segmentsThatLeftTheTableLeaveItsSnapshotAndCanStillBeRestored() {
    LongStream.range(0, 230).forEach(i -> append(table, ids(i, i + 1)));
    Snapshot full = table.snapshot();
    new Segments(table).truncate();
    commitUpTo(250);
    assertThat(table.snapshot().segments()).hasSize(LogGrowth.MAX_ENDED_SEGMENTS);
    Cleaner.clean(table, Tasks.IN_THREAD, CleanOptions.parse(List.of()));
    new Segments(table).restore(full);
    assertThat(rows(open(folder))).containsExactlyInAnyOrderElementsOf(ids(0, 230));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void cleanUpMakesRoomOnAFullDisk(boolean force) {
    append(table, ids(0, 1000));
    Snapshot expired = table.snapshot();
    new Segments(table).truncate();
    append(table, ids(0, 3));
    // An earlier attempt died just after it had given up the old versions.
    table.release(table.snapshot().version());
    long capacity = bytes();
    Table full =
        new Tables()
            .at(
                new FaultyStorage(
                    table.storage(),
                    (method, path, real) -> {
                      if (method.startsWith("create")
                          && !path.endsWith(".horizon")
                          && bytes() >= capacity - 2000) {
                        throw NotCreatedException.failure(
                            path, new IOException("No space left on device"), "");
                      }
                      if (method.equals("createIfAbsent") && path.endsWith(".start")) {
                        assertThatThrownBy(() -> new Segments(table).restore(expired))
                            .hasMessageContaining("has been cleaned");
                      }
                      return real.get();
                    }));
    CleanResult result =
        Cleaner.clean(
            full,
            Tasks.IN_THREAD,
            force
                ? CleanOptions.FORCED
                : new CleanOptions(false, false, Optional.of(Duration.ZERO)));
    assertThat(result.files()).isEqualTo(2);
    assertThat(rows(open(folder))).isEqualTo(ids(0, 3));
    assertThat(Verifier.verify(table).problems()).isEmpty();
  }

  /** The bytes on a disk that gives each file a block. */
  private long bytes() {
    return files(table).stream()
        .filter(file -> !file.toString().contains("_log"))
        .mapToLong(file -> 4096 + file.toFile().length())
        .sum();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLogFolderThatCanHoldNoMoreNamesCanBeCleanedOrDropped(boolean drop) {
    append(table, ids(0, 3));
    commitUpTo(130);
    flatten();
    int limit = table.storage().list("_log").size();
    Table full =
        new Tables()
            .at(
                new FaultyStorage(
                    table.storage(),
                    (method, path, real) -> {
                      if (method.startsWith("create")
                          && !path.startsWith("_log/checkpoints/")
                          && table.storage().list("_log").size() >= limit) {
                        throw NotCreatedException.failure(
                            path, new IOException("MaxDirectoryItemsExceededException"), "");
                      }
                      return real.get();
                    }));
    if (drop) {
      full.drop();
      assertThat(folder).doesNotExist();
    } else {
      assertThat(Cleaner.clean(full, Tasks.IN_THREAD, CleanOptions.FORCED).logEntries())
          .isEqualTo(131);
      assertThat(rows(open(folder))).isEqualTo(ids(0, 3));
    }
  }

  @Test
  void anUpsertReplacesARowWhoseCompactedSegmentHasLeftTheList() {
    Table keyed =
        TestTables.create(folder, TableDefinition.of(IDS).withProperty(PrimaryKey.COLUMNS, "id"));
    append(keyed, ids(0, 1));
    append(keyed, ids(1, 2));
    AtomicBoolean isFirstTry = new AtomicBoolean(true);
    Table raced =
        new Tables()
            .at(
                new FaultyStorage(
                    keyed.storage(),
                    (method, path, real) -> {
                      if (method.equals("createIfAbsent")
                          && path.startsWith("_log/0")
                          && isFirstTry.getAndSet(false)) {
                        new Compactor(keyed, Tasks.IN_THREAD, Map.of()).major();
                        // This is what a later commit does once many segments have ended.
                        keyed.commit(
                            "FORGET", draft -> draft.forget(draft.base().segments().get("0")));
                      }
                      return real.get();
                    }));

    append(raced, ids(0, 1));

    assertThat(rows(keyed)).containsExactlyInAnyOrderElementsOf(ids(0, 2));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void makingRoomKeepsAVersionThatWasTaggedMeanwhile(boolean force) {
    append(table, ids(0, 3));
    Snapshot expired = table.snapshot();
    new Segments(table).truncate();
    AtomicBoolean isFull = new AtomicBoolean(true);
    Table full =
        new Tables()
            .at(
                new FaultyStorage(
                    table.storage(),
                    (method, path, real) -> {
                      if (path.endsWith(".horizon") && isFull.getAndSet(false)) {
                        new Tags(table).create("kept", expired, false);
                      } else if (method.startsWith("create") && isFull.get()) {
                        throw NotCreatedException.failure(
                            path, new IOException("No space left on device"), "");
                      }
                      return real.get();
                    }));

    Cleaner.clean(
        full,
        Tasks.IN_THREAD,
        force ? CleanOptions.FORCED : new CleanOptions(false, false, Optional.of(Duration.ZERO)));

    new Segments(table).restore(table.log().tagged("kept"));
    assertThat(rows(open(folder))).isEqualTo(ids(0, 3));
  }
}
