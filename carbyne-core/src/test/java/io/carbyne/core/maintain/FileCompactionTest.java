package io.carbyne.core.maintain;

import static io.carbyne.core.testing.TestTables.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.CompactionResult;
import io.carbyne.core.meta.PrimaryKey;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.Transform;
import io.carbyne.core.scan.RowSet;
import io.carbyne.core.testing.FaultyStorage;
import io.carbyne.core.testing.LocalTasks;
import io.carbyne.core.txn.Alteration;
import io.carbyne.core.txn.Load;
import io.carbyne.core.txn.RowChange;
import io.carbyne.core.txn.Segments;
import io.carbyne.core.txn.Table;
import io.carbyne.core.txn.Transaction;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compactions that take only some of a segment's files. */
class FileCompactionTest {
  private static final Tasks TASKS = new LocalTasks(2, false);
  private static final Field PART = Field.of(2, "part", Type.BIGINT);
  private static final TableDefinition PARTED =
      TableDefinition.of(Schema.of(ID, PART)).partitionedBy("part", Transform.IDENTITY);

  @TempDir Path folder;

  private static List<List<Object>> parted(long from, long to) {
    return LongStream.range(from, to).mapToObj(id -> List.<Object>of(id, id % 3)).toList();
  }

  private static Filter part(long value) {
    return new Filter.Compare(PART.id(), Operator.EQUAL, Value.of(value));
  }

  private static Compactor compactor(Table table) {
    return new Compactor(table, TASKS, Map.of());
  }

  private static List<String> live(Table table) {
    return table.snapshot().liveSegments().stream()
        .sorted(Segment.BY_ID)
        .map(segment -> segment.id() + ":" + segment.live().files())
        .toList();
  }

  private Table twoLoads(TableDefinition definition) {
    Table table = create(folder, definition);
    append(table, parted(0, 12));
    append(table, parted(12, 24));
    return table;
  }

  /** The same table, where a rival acts just before the first attempt at a commit. */
  private static Table racedBy(Table table, Runnable rival) {
    AtomicBoolean raced = new AtomicBoolean();
    return new Tables()
        .at(
            new FaultyStorage(
                table.storage(),
                (method, path, real) -> {
                  if (method.equals("createIfAbsent")
                      && path.startsWith("_log")
                      && !raced.getAndSet(true)) {
                    rival.run();
                  }
                  return real.get();
                }));
  }

  @Test
  void onlyTheChosenPartitionMovesAndASecondRunDoesNothing() {
    Table table = twoLoads(PARTED);

    compactor(table).optimize(part(0));
    assertThat(live(table)).containsExactly("0:2", "0.1:1", "1:2");
    assertThat(compactor(table).optimize(part(0))).isEmpty();

    compactor(table).optimize(Filter.alwaysTrue());
    assertThat(live(table)).containsExactly("0.1:1", "0.2:2");
    assertThat(compactor(table).optimize(Filter.alwaysTrue())).isEmpty();
    assertThat(bag(rows(table))).isEqualTo(bag(parted(0, 24)));
  }

  @Test
  void aDeleteFollowsItsRowsThroughSeveralCompactionsWithoutRunningAgain() {
    Table table = twoLoads(PARTED);
    Transaction late = new Transaction(table, table.snapshot());
    RowChange change = new RowChange(late, RowChange.Kind.DELETE);
    RowSet doomed = change.rowsPassing(between(3, 24), TASKS);
    compactor(table).optimize(part(0));
    compactor(table).optimize(part(1));
    append(table, parted(24, 27));
    compactor(table).optimize(part(0));

    assertThat(change.commit(doomed, List.of())).isEqualTo(21);

    assertThat(rows(table))
        .map(row -> row.get(0))
        .containsExactlyInAnyOrder(0L, 1L, 2L, 24L, 25L, 26L);
  }

  @Test
  void anUpsertReplacesRowsThatMovedWhileItCommitted() {
    Table table = twoLoads(PARTED.withProperty(PrimaryKey.COLUMNS, "id,part"));

    append(racedBy(table, () -> compactor(table).optimize(part(1))), parted(6, 30));

    assertThat(bag(rows(table))).isEqualTo(bag(parted(0, 30)));
  }

  @Test
  void rowsThatAreDeletedMeanwhileStayDeletedWhetherTheyMoveOrNot() {
    Table table = twoLoads(PARTED);

    compactor(racedBy(table, () -> delete(table, between(2, 22)))).optimize(part(2));

    assertThat(rows(table)).map(row -> row.get(0)).containsExactlyInAnyOrder(0L, 1L, 22L, 23L);
  }

  @Test
  void twoCompactionsNeverBothMoveAFile() {
    Table table = twoLoads(PARTED);

    compactor(racedBy(table, () -> compactor(table).optimize(part(0))))
        .optimize(Filter.alwaysTrue());

    assertThat(live(table)).containsExactly("0.1:1", "0.2:2");
    assertThat(bag(rows(table))).isEqualTo(bag(parted(0, 24)));
  }

  @Test
  void aLoadIsNotDeletedByItsIdWhileSomeOfItsRowsAreElsewhere() {
    Table written = twoLoads(PARTED);
    compactor(written).optimize(part(0));
    append(written, parted(24, 27));
    compactor(written).optimize(part(0));
    Cleaner.clean(written, TASKS, CleanOptions.FORCED);
    Table table = new Tables().at(written.storage());
    Segments segments = new Segments(table);

    assertThatThrownBy(() -> segments.deleteByIds(List.of("0")))
        .hasMessageContaining("segment 0 have been compacted into segment 0.2");
    segments.deleteByIds(List.of("0.2"));
    segments.deleteByIds(List.of("0"));

    assertThat(live(table)).containsExactly("1:2", "2:2");
  }

  @Test
  void aRestoreMakesALoadWholeAgain() {
    Table table = twoLoads(PARTED);
    compactor(table).optimize(part(0));
    delete(table, part(1));
    compactor(table).purge();

    new Segments(table).restore(table.log().at(2));
    new Segments(table).deleteByIds(List.of("0"));

    assertThat(bag(rows(table))).isEqualTo(bag(parted(12, 24)));
  }

  @Test
  void purgeRewritesOnlyTheFilesThatLostRows() {
    Table table = twoLoads(PARTED);
    delete(table, between(11, 12));

    assertThat(compactor(table).purge()).map(CompactionResult::filesRemoved).containsExactly(1);
    long version = table.snapshot().version();
    compactor(table).purge();

    assertThat(table.snapshot().version()).isEqualTo(version);
    assertThat(live(table)).containsExactly("0:2", "0.1:1", "1:3");
    assertThat(rows(table)).hasSize(23);
    assertThat(PlainRows.drain(scan(table).where(between(10, 12)).read(IDS)))
        .isEqualTo(ids(10, 11));
    Cleaner.clean(table, TASKS, new CleanOptions(false, false, Optional.of(Duration.ZERO)));
    assertThat(Verifier.verify(table).problems()).isEmpty();
  }

  @Test
  void majorMergesTheSmallFilesOfOneLoad() {
    Table table = create(folder, PARTED);
    Load load = begin(table);
    load.commit("LOAD", List.of(write(load, parted(0, 12)), write(load, parted(12, 14))));

    compactor(table).major();

    assertThat(live(table)).containsExactly("0.1:3");
    assertThat(compactor(table).major()).isEmpty();
    assertThat(bag(rows(table))).isEqualTo(bag(parted(0, 14)));
  }

  @Test
  void optimizeSortsTheFilesOfAnEarlierOrder() {
    Table table = create(folder, TableDefinition.of(IDS));
    append(table, List.of(List.of(2L), List.of(0L), List.of(1L)));
    assertThat(compactor(table).optimize(Filter.alwaysTrue())).isEmpty();
    Alteration.run(table, base -> base.definition().withProperty("SORT_COLUMNS", "id"));

    compactor(table).optimize(Filter.alwaysTrue());

    assertThat(rows(table)).isEqualTo(ids(0, 3));
  }

  @Test
  void aLoadThatWasCompactedInPartsNamesEverySegmentWithItsRows() {
    Table table = twoLoads(PARTED);
    compactor(table).optimize(part(0));
    compactor(table).optimize(Filter.alwaysTrue());

    assertThatThrownBy(() -> new Segments(table).deleteByIds(List.of("0")))
        .hasMessageContaining("compacted into segments 0.1, 0.2");
  }
}
