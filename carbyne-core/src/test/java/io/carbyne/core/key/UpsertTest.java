package io.carbyne.core.key;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.log.TableFolder;
import io.carbyne.core.maintain.Cleaner;
import io.carbyne.core.maintain.Compactor;
import io.carbyne.core.maintain.Maintainer;
import io.carbyne.core.maintain.Verifier;
import io.carbyne.core.manifest.ManifestPart;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.DefinitionChange;
import io.carbyne.core.meta.Lease;
import io.carbyne.core.meta.PrimaryKey;
import io.carbyne.core.meta.PrimaryKey.OnDuplicate;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.StreamMark;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.Transform;
import io.carbyne.core.scan.ChangeFeed;
import io.carbyne.core.stream.MicroBatch;
import io.carbyne.core.testing.FaultyStorage;
import io.carbyne.core.testing.LocalTasks;
import io.carbyne.core.testing.TestTables;
import io.carbyne.core.txn.Alteration;
import io.carbyne.core.txn.Load;
import io.carbyne.core.txn.Segments;
import io.carbyne.core.txn.Table;
import io.carbyne.core.txn.Transaction;
import io.carbyne.core.write.KeyEntries;
import io.carbyne.core.write.TaskWriter;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.Vector;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random changes of a table with a primary key, with rivals that commit between a write's attempts.
 */
class UpsertTest {
  private static final int KEYS = 30;
  private static final Schema COLUMNS =
      Schema.of(
          TestTables.ID,
          Field.of(2, "town", Type.STRING),
          Field.of(3, "version", Type.BIGINT),
          Field.of(4, "note", Type.STRING));
  private static final Tasks TASKS = new LocalTasks(2, true);

  @TempDir Path folder;
  private Table table;
  private KeyedRows expected;
  private Random random;

  private void create(boolean versioned, OnDuplicate onDuplicate) {
    table =
        TestTables.create(
            folder,
            TableDefinition.of(COLUMNS)
                .partitionedBy("town", Transform.IDENTITY)
                .withProperty("SORT_COLUMNS", "note")
                .withProperty(PrimaryKey.COLUMNS, "id")
                .withProperty(PrimaryKey.SEQUENCE, versioned ? "version" : null)
                .withProperty(PrimaryKey.ON_DUPLICATE, onDuplicate.name()));
    expected = new KeyedRows(versioned, onDuplicate);
  }

  @ParameterizedTest
  @CsvSource({"false, REPLACE", "true, REPLACE", "false, FILL", "true, FILL", "false, KEEP"})
  void theTableHasTheRowsOfPlainMaps(boolean versioned, OnDuplicate onDuplicate) {
    for (int seed = 0; seed < 2 * Integer.getInteger("seeds.factor", 1); seed++) {
      random = new Random(seed);
      create(versioned, onDuplicate);
      for (int step = 0; step < 12; step++) {
        AtomicInteger rivals = new AtomicInteger(random.nextInt(4));
        write(
            new FaultyStorage(
                table.storage(),
                (method, path, real) -> {
                  if (method.equals("createIfAbsent")
                      && path.matches("_log/\\d+")
                      && rivals.getAndDecrement() > 0) {
                    anyRival();
                  }
                  return real.get();
                }),
            () -> rivals.set(0));
      }
      Cleaner.clean(table, TASKS, CleanOptions.parse(List.of()));
      assertThat(Verifier.verify(table).problems()).isEmpty();
      assertThat(TestTables.files(table))
          .noneMatch(file -> file.getFileName().toString().startsWith("keys-"));
    }
  }

  @ParameterizedTest
  @CsvSource({"false, REPLACE", "true, REPLACE", "false, FILL", "true, FILL", "false, KEEP"})
  void aKeyCanHaveMoreVersionsThanASortedBatchHolds(boolean versioned, OnDuplicate onDuplicate) {
    random = new Random(1);
    create(versioned, onDuplicate);
    for (int round = 0; round < 2; round++) {
      List<KeyedRows.Change> changes = new ArrayList<>();
      for (int i = 0; i < 40_000; i++) {
        // Few rows have a town or a note, so those come from far back.
        List<Object> row =
            Arrays.asList(
                (long) random.nextInt(2),
                random.nextInt(9000) == 0 ? Value.of("town " + i) : null,
                round * 10_000L + i % 30_000 + random.nextInt(100),
                random.nextInt(9000) == 0 ? Value.of("note " + i) : null);
        changes.add(new KeyedRows.Change(row, random.nextInt(20_000) == 0));
      }
      commit(table, changes);
      changes.forEach(expected::apply);

      assertThat(TestTables.rows(table))
          .containsExactlyInAnyOrderElementsOf(expected.rows().values());
    }
  }

  private void anyRival() {
    long from = random.nextInt(KEYS);
    switch (random.nextInt(12)) {
      case 0, 1 -> {
        TestTables.delete(table, TestTables.between(from, from + 5));
        LongStream.range(from, from + 5).forEach(expected::remove);
      }
      case 2, 3 -> new Compactor(table, TASKS, Map.of()).major();
      case 4 -> {
        new Segments(table).truncate();
        expected.truncate();
      }
      default -> write(table.storage(), () -> {});
    }
  }

  /**
   * One load of two tasks, which is never run again. Then the table and its change feed are
   * checked.
   */
  private void write(Storage storage, Runnable afterCommit) {
    List<KeyedRows.Change> changes =
        Stream.generate(this::anyChange).limit(1 + random.nextInt(20)).toList();
    Table writer = new Table(new Tables().at(storage).reader(), new LocalTasks(2, false));
    commit(writer, changes);
    afterCommit.run();
    Map<Long, List<Object>> before = expected.rows();
    changes.forEach(expected::apply);

    assertThat(TestTables.rows(table))
        .containsExactlyInAnyOrderElementsOf(expected.rows().values());
    if (!before.equals(expected.rows())) {
      checkFeed(before, expected.rows());
    }
    new Maintainer(table, TASKS, Map.of()).afterWrite();
  }

  private static void commit(Table writer, List<KeyedRows.Change> changes) {
    Load load = TestTables.begin(writer);
    List<ManifestPart> parts = new ArrayList<>();
    for (int task = 0; task < 2; task++) {
      try (TaskWriter files = load.plan().newWriter(TASKS.scratch().space())) {
        for (int order = task; order < changes.size(); order += 2) {
          Batch row = PlainRows.toBatch(COLUMNS, List.of(changes.get(order).row()));
          Vector place =
              PlainRows.toBatch(TestTables.IDS, TestTables.ids(order, order + 1)).column(0);
          if (changes.get(order).deletes()) {
            files.deleteKeys(row, place);
          } else {
            files.write(row, KeyEntries.Kind.EVENT, place);
          }
        }
        parts.add(files.finish());
      }
    }
    load.commit("LOAD", parts);
  }

  private KeyedRows.Change anyChange() {
    List<Object> row =
        Arrays.asList(
            (long) random.nextInt(KEYS),
            random.nextInt(4) == 0 ? null : Value.of("town " + random.nextInt(2)),
            random.nextInt(10) == 0 ? null : (Object) (long) random.nextInt(8),
            random.nextBoolean() ? null : Value.of("note " + random.nextInt(100)));
    return new KeyedRows.Change(row, random.nextInt(5) == 0);
  }

  private void checkFeed(Map<Long, List<Object>> before, Map<Long, List<Object>> after) {
    long version = table.snapshot().version();
    ChangeFeed feed = ChangeFeed.of(table.reader(), version, version, ChangeFeed.Form.WITH_UPDATES);
    Map<Long, List<Object>> replica = new TreeMap<>(before);
    List<List<Object>> changes = PlainRows.drain(feed.scan().read(feed.schema()));
    for (List<Object> change : changes) {
      Long id = (Long) change.get(0);
      List<Object> row = change.subList(0, 4);
      if (change.get(4).equals(Value.of(after.containsKey(id) ? "update_preimage" : "delete"))) {
        assertThat(replica.remove(id)).isEqualTo(row);
      } else {
        assertThat(change.get(4))
            .isEqualTo(Value.of(before.containsKey(id) ? "update_postimage" : "insert"));
        assertThat(replica.put(id, row)).as("%s", changes).isNull();
      }
    }
    assertThat(replica).isEqualTo(after);
  }

  private static KeyedRows.Change upsertOf(long version) {
    return new KeyedRows.Change(Arrays.asList(1L, null, version, null), false);
  }

  private static KeyedRows.Change deletionOf(Long version) {
    return new KeyedRows.Change(Arrays.asList(1L, null, version, null), true);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4})
  void aReplayOfDeletionsWithNoVersionLeavesTheLastRow(int batchSize) {
    create(true, OnDuplicate.REPLACE);
    List<KeyedRows.Change> log = List.of(upsertOf(5), deletionOf(null), upsertOf(7), upsertOf(8));
    commit(table, log);

    for (int from = 0; from < log.size(); from += batchSize) {
      commit(table, log.subList(from, from + batchSize));
    }

    assertThat(TestTables.rows(table)).containsExactly(upsertOf(8).row());
  }

  @Test
  void aDeletionWithNoVersionKeepsOutOlderEventsAndRowsInNoOrder() {
    create(true, OnDuplicate.REPLACE);
    commit(table, List.of(upsertOf(5), deletionOf(null)));

    commit(table, List.of(upsertOf(4)));
    TestTables.append(table, List.of(upsertOf(5).row()));
    assertThat(TestTables.rows(table)).isEmpty();

    commit(table, List.of(deletionOf(5L)));
    commit(table, List.of(upsertOf(5)));
    assertThat(TestTables.rows(table)).isEmpty();
  }

  /** The table as a writer sees it before each of whose tries at a commit a rival runs. */
  private Table racedBy(Runnable rival) {
    return new Tables()
        .at(
            new FaultyStorage(
                table.storage(),
                (method, path, real) -> {
                  if (method.equals("createIfAbsent") && path.matches("_log/\\d+")) {
                    rival.run();
                  }
                  return real.get();
                }));
  }

  @Test
  void aCompactionGetsItsTurnAmongUpserts() {
    create(false, OnDuplicate.REPLACE);
    TestTables.append(table, List.of(Arrays.asList(2L, null, 1L, null)));
    TestTables.append(table, List.of(Arrays.asList(3L, null, 1L, null)));
    AtomicInteger upserts = new AtomicInteger();
    Table compacting =
        racedBy(
            () -> {
              // An upsert would wait for the claim.
              if (!table.storage().exists(TableFolder.TURN)) {
                assertThat(upserts.incrementAndGet()).isLessThan(20);
                commit(table, List.of(upsertOf(upserts.get())));
              }
            });

    assertThat(new Compactor(compacting, Tasks.IN_THREAD, Map.of()).custom(List.of("0", "1")))
        .hasSize(1);

    assertThat(TestTables.rows(table)).hasSize(3);
    assertThat(table.storage().exists(TableFolder.TURN)).isFalse();
  }

  @Test
  void aTableWithAKeyReplacesOneThatARivalAppendsTo() {
    table = TestTables.create(folder, TableDefinition.of(TestTables.IDS));
    AtomicInteger tries = new AtomicInteger();
    Table replaced =
        racedBy(
            () -> {
              if (tries.getAndIncrement() == 0) {
                TestTables.append(table, TestTables.ids(0, 5));
              }
            });
    TableDefinition keyed =
        TableDefinition.of(Schema.of(Field.of(2, "id", Type.BIGINT)))
            .withProperty(PrimaryKey.COLUMNS, "id");

    TestTables.commit(TestTables.begin(replaced).replacingTable(keyed), TestTables.ids(4, 6));

    assertThat(TestTables.rows(table)).containsExactlyInAnyOrderElementsOf(TestTables.ids(4, 6));
  }

  @Test
  void tombstonesThatWereMergedInWiderTypesDoNotFollowARestore() {
    create(true, OnDuplicate.REPLACE);
    LongStream.range(0, 8).forEach(version -> commit(table, List.of(deletionOf(version))));
    Snapshot narrow = table.snapshot();
    TestTables.handle(table)
        .alter(
            List.of(
                new DefinitionChange.ChangeType(
                    List.of("version"), Field.of(3, "version", Type.decimal(25, 1)))));
    AtomicInteger tries = new AtomicInteger();
    Table merging =
        racedBy(
            () -> {
              if (tries.getAndIncrement() == 0) {
                new Segments(table).restore(narrow);
              }
            });

    new Maintainer(merging, TASKS, Map.of()).afterWrite();

    assertThat(table.snapshot().tombstones()).hasSize(1);
    commit(table, List.of(upsertOf(7)));
    assertThat(TestTables.rows(table)).isEmpty();
  }

  @Test
  void aLoadOfManyTasksWorthOfKeysSpillsAndIsSharedOut() {
    Table ids =
        TestTables.create(
            folder, TableDefinition.of(TestTables.IDS).withProperty(PrimaryKey.COLUMNS, "id"));
    Table shared = new Table(ids.reader(), TASKS);
    TestTables.append(shared, TestTables.ids(0, 300_000));

    TestTables.append(shared, TestTables.ids(100_000, 400_000));

    assertThat(ids.snapshot().liveSegments().stream().map(Segment::rowCount))
        .containsExactly(100_000L, 300_000L);
  }

  @Test
  void theTableCompactsItselfAndItsTombstones() {
    create(true, OnDuplicate.REPLACE);
    for (long id = 0; id < 30; id++) {
      TestTables.append(
          table,
          List.of(Arrays.asList(id, null, 1L, null), Arrays.asList(id + 100, null, 1L, null)));
      TestTables.delete(table, TestTables.between(id, id + 1));
      new Maintainer(table, TASKS, Map.of()).afterWrite();
    }
    assertThat(table.snapshot().liveSegments()).hasSizeLessThan(8);
    assertThat(table.snapshot().tombstones()).hasSizeLessThan(8);

    List<List<Object>> late =
        LongStream.range(0, 30).mapToObj(id -> Arrays.<Object>asList(id, null, 1L, null)).toList();
    TestTables.append(table, late);
    assertThat(TestTables.rows(table)).hasSize(30);

    Cleaner.clean(table, TASKS, CleanOptions.FORCED);
    assertThat(TestTables.files(table)).noneMatch(file -> file.toString().contains("tombstones"));
    TestTables.append(table, late);
    assertThat(TestTables.rows(table)).hasSize(60);
  }

  @Test
  void aKeyIsNotAddedIfARivalAppendsADuplicateMeanwhile() {
    Table plain = TestTables.create(folder, TableDefinition.of(TestTables.IDS));
    TestTables.append(plain, TestTables.ids(0, 5));
    AtomicInteger attempts = new AtomicInteger();

    assertThatThrownBy(
            () ->
                Alteration.run(
                    plain,
                    base -> {
                      if (attempts.getAndIncrement() == 0) {
                        TestTables.append(plain, TestTables.ids(4, 6));
                      }
                      return base.definition().withProperty(PrimaryKey.COLUMNS, "id");
                    }))
        .hasMessageContainingAll("(id = 4)", "not unique");
  }

  @Test
  void aNewKeyFinishesTheOpenStreamingSegment() {
    table = TestTables.create(folder, TableDefinition.of(TestTables.IDS));
    MicroBatch batch =
        new MicroBatch(
            new Transaction(table, table.snapshot()),
            Lease.UNNAMED,
            new StreamMark.Epoch("query", 0, 0),
            Map.of());
    batch.commit(List.of(TestTables.write(batch.plan(), TestTables.ids(0, 5))));

    Alteration.run(table, base -> base.definition().withProperty(PrimaryKey.COLUMNS, "id"));
    TestTables.append(table, TestTables.ids(4, 6));
    new Maintainer(table, TASKS, Map.of()).afterMicroBatch();

    assertThat(table.snapshot().liveSegments()).noneMatch(Segment::isStreamed);
    assertThat(TestTables.rows(table)).containsExactlyInAnyOrderElementsOf(TestTables.ids(0, 6));
  }

  @Test
  void aKeyOfTwoColumnsIsSoughtAsAWhole() {
    Schema pairs = Schema.of(Field.of(1, "shop", Type.STRING), Field.of(2, "item", Type.BIGINT));
    Table stock =
        TestTables.create(
            folder, TableDefinition.of(pairs).withProperty(PrimaryKey.COLUMNS, "item,shop"));
    TestTables.append(
        stock,
        LongStream.range(0, 10_000)
            .mapToObj(i -> List.<Object>of(Value.of("s" + i / 100), i % 100))
            .toList());
    Load load = TestTables.begin(stock);
    try (TaskWriter diagonal = load.plan().newWriter(TASKS.scratch().space());
        KeySearch search = new KeySearch(load.plan(), TASKS)) {
      diagonal.write(
          PlainRows.toBatch(
              pairs,
              LongStream.range(0, 101)
                  .mapToObj(i -> List.<Object>of(Value.of("s" + i), i))
                  .toList()));
      List<ManifestPart> parts = List.of(diagonal.finish());
      SoughtKeys keys = search.keysOf(KeyFile.of(parts), stock.snapshot());
      assertThat(
              KeyFile.count(
                  search.inRows(
                      stock.reader().scan(stock.snapshot()), keys, KeyEntries.Kind.STORED)))
          .isEqualTo(100);
      load.commit("LOAD", parts);
    }
    assertThat(TestTables.rows(stock)).hasSize(10_001).doesNotHaveDuplicates();
  }
}
