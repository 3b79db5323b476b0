package io.carbyne.core.stream;

import static io.carbyne.core.testing.TestTables.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.connect.Catalog;
import io.carbyne.core.connect.Planner;
import io.carbyne.core.connect.TableFollower;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.maintain.Cleaner;
import io.carbyne.core.maintain.Compactor;
import io.carbyne.core.maintain.Maintainer;
import io.carbyne.core.maintain.Verifier;
import io.carbyne.core.manifest.ManifestPart;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.Lease;
import io.carbyne.core.meta.SchemaEditor;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.StreamMark;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.core.testing.FaultyStorage;
import io.carbyne.core.testing.LocalTasks;
import io.carbyne.core.txn.Segments;
import io.carbyne.core.txn.Table;
import io.carbyne.core.txn.Transaction;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MicroBatchTest {
  private static final Tasks TASKS = new LocalTasks(2, false);

  @TempDir Path folder;
  Table table;
  Compactor compactor;

  @BeforeEach
  void createTable() {
    table = create(folder, TableDefinition.of(IDS).withProperty("SORT_COLUMNS", "id"));
    compactor = new Compactor(table, TASKS, Map.of());
  }

  private static void send(
      Table target, Lease lease, StreamMark.Epoch epoch, List<List<Object>> rows) {
    Transaction.run(
        target,
        target.snapshot(),
        transaction -> {
          MicroBatch batch = new MicroBatch(transaction, lease, epoch, Map.of());
          return batch.commit(List.of(write(batch.plan(), rows)));
        });
  }

  /** Epoch n has the ids 2n and 2n + 1. */
  private void send(long epoch) {
    send(
        table,
        Lease.UNNAMED,
        new StreamMark.Epoch("query", epoch, 0),
        ids(2 * epoch, 2 * epoch + 2));
  }

  private List<String> live() {
    return table.snapshot().liveSegments().stream()
        .map(segment -> segment.id() + " " + segment.status().label())
        .toList();
  }

  private void assertHas(List<List<Object>> expected) {
    assertThat(bag(rows(open(Path.of(table.storage().location()))))).isEqualTo(bag(expected));
  }

  @Test
  void aReplayIsSkippedEvenAfterHandoffRestoreAndCleanUp() {
    LongStream.rangeClosed(0, 4).forEach(this::send);
    List<Path> before = files(table);
    send(4);
    assertThat(files(table)).isEqualTo(before);
    assertThat(live()).containsExactly("0 Streaming");

    compactor.finishStreaming(segment -> true);
    compactor.handoff();
    new Segments(table).restore(table.log().at(4));
    Cleaner.clean(table, TASKS, CleanOptions.FORCED);
    send(4);
    assertHas(ids(0, 8));
  }

  @Test
  void aReplayIsSkippedAfterHandoffCompactionAndCleanUp() {
    LongStream.rangeClosed(0, 4).forEach(this::send);
    compactor.finishStreaming(segment -> true);
    compactor.handoff();
    append(table, ids(10, 12));
    assertThat(compactor.custom(List.of("0.1", "1"))).hasSize(1);
    Cleaner.clean(table, TASKS, CleanOptions.FORCED);
    List<Path> before = files(table);

    send(4);

    assertThat(files(table)).isEqualTo(before);
    assertHas(ids(0, 12));
  }

  @Test
  void twoQueriesEachWriteTheirEpochZero() {
    send(0);
    send(table, Lease.UNNAMED, new StreamMark.Epoch("other", 0, 0), ids(2, 4));
    assertHas(ids(0, 4));
  }

  @Test
  void aCheckpointThatWentBackIsAnErrorAndNeverASkip() {
    send(0);
    send(1);
    assertThatThrownBy(() -> send(0)).hasMessageContaining("lost or set back");
    assertThatThrownBy(
            () -> send(table, Lease.UNNAMED, new StreamMark.Epoch("query", 1, 7), ids(4, 6)))
        .hasMessageContaining("lost or set back");
  }

  @Test
  void anOlderGenerationIsRefusedEvenInTheMiddleOfItsCommit() {
    NamedStreams streams = new NamedStreams(table);
    Lease older = new Lease("s", streams.start("s", "").generation());
    AtomicReference<Lease> newer = new AtomicReference<>();
    Table slow =
        new Tables()
            .at(
                new FaultyStorage(
                    table.storage(),
                    (method, path, real) -> {
                      if (method.equals("createIfAbsent") && newer.get() == null) {
                        newer.set(new Lease("s", streams.start("s", "").generation()));
                      }
                      return real.get();
                    }));
    assertThatThrownBy(() -> send(slow, older, new StreamMark.Epoch("query", 5, 1), ids(0, 3)))
        .hasMessageContaining("started again elsewhere");
    send(table, newer.get(), new StreamMark.Epoch("query", 5, 2), ids(0, 2));
    assertThatThrownBy(
            () -> send(table, newer.get(), new StreamMark.Epoch("recreated", 0, 0), ids(0, 2)))
        .hasMessageContaining("DROP STREAM");

    streams.drop("s");
    streams.start("s", "");
    assertThatThrownBy(
            () -> send(table, newer.get(), new StreamMark.Epoch("query", 6, 0), ids(2, 4)))
        .hasMessageContaining("started again elsewhere");
    assertHas(ids(0, 2));
  }

  @Test
  void aBatchThatLosesItsRaceJoinsTheSegmentAsItThenIs() {
    send(0);
    List<Runnable> rivals =
        new ArrayList<>(
            List.of(
                () -> delete(table, between(0, 1)),
                () -> send(1),
                () -> Cleaner.clean(table, TASKS, CleanOptions.FORCED),
                () -> compactor.purge()));
    Table slow =
        new Tables()
            .at(
                new FaultyStorage(
                    table.storage(),
                    (method, path, real) -> {
                      if (method.equals("createIfAbsent") && !rivals.isEmpty()) {
                        rivals.remove(0).run();
                      }
                      return real.get();
                    }));
    send(slow, Lease.UNNAMED, new StreamMark.Epoch("other", 0, 0), ids(4, 6));
    assertHas(ids(1, 6));
    assertThat(live()).containsExactly("0.1 Success", "1 Streaming");
  }

  @Test
  void everyKeptVersionOfAGrowingSegmentStaysWhole() {
    send(0);
    send(1);
    delete(table, between(0, 2));
    send(2);
    Cleaner.clean(table, TASKS, new CleanOptions(false, false, Optional.of(Duration.ZERO)));
    send(3);
    new Segments(table).restore(table.log().at(4));
    send(4);
    Cleaner.clean(table, TASKS, CleanOptions.parse(List.of()));
    assertThat(live()).containsExactly("0 Streaming Finish", "1 Streaming");
    assertThat(PlainRows.drain(table.reader().scan(table.log().at(6)).read(IDS)))
        .isEqualTo(ids(2, 8));
    assertThat(Verifier.verify(table).problems()).isEmpty();
  }

  @Test
  void handoffKeepsFilesAndSegmentsFew() {
    for (int epoch = 0; epoch < 4 * MicroBatch.MAX_FILES + 1; epoch++) {
      send(epoch);
      new Maintainer(table, TASKS, Map.of()).afterMicroBatch();
    }
    assertThat(live()).containsExactlyInAnyOrder("0.2 Success", "4 Streaming");
    assertThat(scan(table).files()).hasSize(2);
    assertHas(ids(0, 8 * MicroBatch.MAX_FILES + 2));
  }

  @Test
  void aFollowerGetsEachAddedRowOnceAtAnyRate() {
    append(table, ids(100, 103));
    append(table, ids(103, 105));
    delete(table, between(100, 101));
    long first = table.snapshot().version();
    LongStream.range(0, 3).forEach(this::send);
    compactor.custom(List.of("0", "2"));
    send(3);
    TableFollower follower = follow(table.snapshot());
    for (long rate : List.of(1L, 3L, 100L)) {
      List<List<Object>> seen = new ArrayList<>();
      TableFollower.Position at = new TableFollower.Position(first, 0, true);
      while (at.version() <= follower.newestVersion()) {
        TableFollower.Position next = follower.advance(at, rate, follower.newestVersion());
        List<List<Object>> batch = read(follower.between(at, next));
        assertThat(batch).hasSizeLessThan((int) rate + 3);
        seen.addAll(batch);
        at = next;
      }
      assertThat(bag(seen)).isEqualTo(bag(rows(table)));
    }
    assertThatThrownBy(() -> follower.advance(new TableFollower.Position(1, 0, false), 100, first))
        .hasMessageContaining("ignoreDeletes");
  }

  @Test
  void aFollowerReadsOlderRowsWithItsOwnColumns() {
    append(table, ids(0, 1));
    Field added = Field.of(2, "n", Type.BIGINT);
    TableDefinition old = table.snapshot().definition();
    TableDefinition wider =
        new TableDefinition(
            old.id(),
            Schema.of(ID, added),
            List.of(),
            old.sortColumns(),
            old.clusterColumns(),
            old.bucketing(),
            old.properties(),
            Map.of(2, Value.of(7)));
    TableFollower follower = follow(table.commit("ALTER", draft -> draft.define(wider)));
    for (boolean whole : List.of(false, true)) {
      TableFollower.Position from = new TableFollower.Position(1, 0, whole);
      assertThat(read(follower.between(from, follower.advance(from, 1, 1))))
          .containsExactly(List.of(0L, 7L));
    }
  }

  @Test
  void aFollowerThatHasCaughtUpOutlivesAForcedCleanUpButNotItsTable() {
    append(table, ids(0, 1));
    TableFollower follower = follow(table.snapshot());
    Cleaner.clean(table, TASKS, CleanOptions.FORCED);
    append(table, ids(1, 2));
    TableFollower.Position from = new TableFollower.Position(2, 0, false);
    assertThat(read(follower.between(from, follower.advance(from, 9, follower.newestVersion()))))
        .isEqualTo(ids(1, 2));
    table.drop();
    table.create(TableDefinition.of(IDS));
    assertThatThrownBy(follower::newestVersion).hasMessageContaining("was replaced");
  }

  @Test
  void ofTwoAttemptsOfATaskOnlyTheOneThatIsNamedCounts() {
    Transaction.run(
        table,
        table.snapshot(),
        transaction -> {
          MicroBatch batch =
              new MicroBatch(
                  transaction, Lease.UNNAMED, new StreamMark.Epoch("query", 0, 0), Map.of());
          write(batch.plan(), ids(0, 3));
          return batch.commit(List.of(write(batch.plan(), ids(0, 3))));
        });
    assertThat(files(table)).filteredOn(file -> file.toString().endsWith("-0.carbyne")).hasSize(2);
    assertHas(ids(0, 3));

    compactor.finishStreaming(segment -> true);
    compactor.handoff();
    Cleaner.clean(table, TASKS, CleanOptions.FORCED);
    assertHas(ids(0, 3));
    assertThat(files(table)).filteredOn(file -> file.toString().endsWith("-0.carbyne")).hasSize(1);
  }

  private MicroBatch beginBatch(String query) {
    Transaction transaction = new Transaction(table, table.snapshot());
    return new MicroBatch(transaction, Lease.UNNAMED, new StreamMark.Epoch(query, 0, 0), Map.of());
  }

  private void alter(Consumer<SchemaEditor> change) {
    SchemaEditor editor = new SchemaEditor(table.snapshot().definition());
    change.accept(editor);
    table.commit("ALTER TABLE", draft -> draft.define(editor.definition()));
  }

  @Test
  void aBatchWithAnotherSchemaStartsTheNextSegment() {
    send(0);
    alter(editor -> editor.rename(List.of("id"), "key"));
    send(1);
    assertThat(live()).containsExactly("0 Streaming Finish", "1 Streaming");
  }

  @Test
  void aBatchWhoseRowsNoLongerFitIsAConflict() {
    table = create(folder, TableDefinition.of(Schema.of(ID.withType(Type.INT))));
    alter(editor -> editor.widen(List.of("id"), Type.BIGINT));
    MicroBatch batch = beginBatch("query");
    new Segments(table).restore(table.log().at(0));
    assertThatThrownBy(() -> batch.commit(List.of(write(batch.plan(), ids(0, 2)))))
        .hasMessageContaining("had its columns changed");
  }

  @Test
  void aCleanUpKeepsTheManifestOfABatchThatCommitsJustBeforeIt() {
    MicroBatch slow = beginBatch("other");
    List<ManifestPart> files = List.of(write(slow.plan(), ids(2, 4)));
    send(0);
    AtomicBoolean raced = new AtomicBoolean();
    FaultyStorage.Hook overtaking =
        (method, path, real) -> {
          if (method.equals("createIfAbsent") && !raced.getAndSet(true)) {
            slow.commit(files);
          }
          return real.get();
        };
    Cleaner.clean(
        new Tables().at(new FaultyStorage(table.storage(), overtaking)),
        TASKS,
        new CleanOptions(false, false, Optional.of(Duration.ZERO)));
    assertHas(ids(0, 4));
  }

  private TableFollower follow(Snapshot begin) {
    return new Catalog().table(table.storage()).follow("t", begin, false);
  }

  private static List<List<Object>> read(ScanNode scan) {
    return PlainRows.drain(new Planner(Tasks.IN_THREAD).read(scan));
  }
}
