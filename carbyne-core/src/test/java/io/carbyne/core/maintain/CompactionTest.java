package io.carbyne.core.maintain;

import static io.carbyne.core.testing.TestTables.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.meta.MaintenanceSetting;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.Transform;
import io.carbyne.core.scan.FileScanTask;
import io.carbyne.core.testing.FaultyStorage;
import io.carbyne.core.testing.LocalTasks;
import io.carbyne.core.txn.Segments;
import io.carbyne.core.txn.Table;
import io.carbyne.format.file.ScanMetrics;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.testing.Seeds;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompactionTest {
  private static final Tasks TASKS = new LocalTasks(3, true);

  @TempDir Path folder;

  private static List<String> live(Table table) {
    return table.snapshot().liveSegments().stream().sorted(Segment.BY_ID).map(Segment::id).toList();
  }

  private Table withLoads(int count, Map<String, String> properties) {
    Table table = create(folder, TableDefinition.of(IDS).withProperties(properties));
    LongStream.range(0, count).forEach(load -> append(table, ids(4 * load, 4 * load + 4)));
    return table;
  }

  private static Compactor compactor(Table table) {
    return new Compactor(table, TASKS, Map.of());
  }

  @Test
  void aMergeThatFailsDoesNotFailTheLoadThatSetItOff() {
    Table table = withLoads(4, Map.of("AUTO_LOAD_MERGE", "true"));
    Compactor failing =
        new Compactor(table, TASKS, Map.of(MaintenanceSetting.ALLOWED_COMPACTION_DAYS, "many"));
    assertThatThrownBy(failing::minor).hasMessageContaining("many");

    new Maintainer(table, TASKS, failing.session()).afterLoad(table.snapshot().definition());

    assertThat(live(table)).containsExactly("0", "1", "2", "3");
  }

  /** With files that roll over, spills, every type, and deletes that race the commit. */
  @Test
  void rowsSurviveSortedAndDeletesFollowThem() {
    Seeds.forAll(
        8,
        data -> {
          Random random = data.random();
          List<Field> fields =
              new ArrayList<>(
                  List.of(
                      Field.of(1000, "serial", Type.BIGINT),
                      Field.of(1001, "key", Type.BIGINT),
                      Field.of(1002, "part", Type.BIGINT),
                      Field.of(1003, "noise", Type.BIGINT)));
          Schema any = data.schema(1);
          fields.addAll(any.fields());
          TableDefinition definition =
              TableDefinition.of(new Schema(fields))
                  .withProperty("TABLE_BLOCKSIZE", "1")
                  .withProperty("SORT_COLUMNS", random.nextInt(4) == 0 ? "" : "key");
          Table table =
              create(
                  folder,
                  random.nextBoolean()
                      ? definition.partitionedBy("part", Transform.IDENTITY)
                      : definition);
          List<List<Object>> plain = new ArrayList<>();
          for (int load = 0; load < 3; load++) {
            List<List<Object>> some = data.rows(any, 20);
            List<List<Object>> rows = new ArrayList<>();
            for (int row = 0, count = random.nextInt(3) == 0 ? 40_000 : 50; row < count; row++) {
              List<Object> cells =
                  new ArrayList<>(
                      List.of(
                          (long) plain.size() + row,
                          (long) random.nextInt(5000),
                          (long) random.nextInt(3),
                          random.nextLong()));
              cells.addAll(some.get(row % 20));
              rows.add(cells);
            }
            commit(
                begin(table)
                    .sortingBy(
                        Map.of("SORT_SCOPE", random.nextInt(5) == 0 ? "NO_SORT" : "LOCAL_SORT")),
                rows);
            plain.addAll(rows);
          }
          delete(table, new Filter.Compare(1001, Operator.LESS, Value.of(500)));
          AtomicInteger rivals = new AtomicInteger();
          Table slow =
              new Tables()
                  .at(
                      new FaultyStorage(
                          table.storage(),
                          (method, path, real) -> {
                            if (method.equals("createIfAbsent") && rivals.incrementAndGet() <= 2) {
                              delete(
                                  table,
                                  rivals.get() == 1
                                      ? new Filter.Compare(1002, Operator.EQUAL, Value.of(1))
                                      : new Filter.Compare(
                                          1003, Operator.GREATER, Value.of(Long.MAX_VALUE / 2)));
                            }
                            return real.get();
                          }));
          Segment merged =
              new Compactor(slow, new LocalTasks(3, false), Map.of())
                  .custom(live(table))
                  .get(0)
                  .segment();

          plain.removeIf(
              row ->
                  (Long) row.get(1) < 500
                      || row.get(2).equals(1L)
                      || (Long) row.get(3) > Long.MAX_VALUE / 2);
          assertThat(bag(rows(table)).equals(bag(plain))).isTrue();
          assertThat(merged.rowCount()).isEqualTo(plain.size());
          assertThat(merged.sortedBy()).hasSize(definition.sortColumns().size());
          for (FileScanTask file :
              merged.sortedBy().isEmpty() ? List.<FileScanTask>of() : scan(table).files()) {
            assertThat(
                    PlainRows.drain(file.split(Schema.of(fields.get(1))).open(new ScanMetrics()))
                        .stream()
                        .map(row -> (Long) row.get(0))
                        .toList())
                .isSorted();
          }
        });
  }

  @Test
  void minorGoesThroughTheLevels() {
    Table table = withLoads(18, Map.of());
    compactor(table).minor();
    assertThat(live(table)).containsExactly("0.2", "12.1", "16", "17");
    assertThat(bag(rows(table))).isEqualTo(bag(ids(0, 72)));
    assertThat(table.snapshot().segments().get("0.2").start())
        .isEqualTo(table.snapshot().segments().get("11").start());
  }

  @Test
  void aTablesPropertyWinsOverTheSession() {
    Table table = withLoads(6, Map.of("COMPACTION_LEVEL_THRESHOLD", "3, 0"));
    new Compactor(
            table,
            TASKS,
            Map.of(
                MaintenanceSetting.COMPACTION_LEVEL_THRESHOLD,
                "2,2",
                MaintenanceSetting.COMPACTION_PRESERVE_SEGMENTS,
                "1"))
        .minor();
    assertThat(live(table)).containsExactly("0.1", "3", "4", "5");
  }

  @Test
  void onlyLoadsOfNearbyDaysAreMerged() {
    Table table = withLoads(5, Map.of("ALLOWED_COMPACTION_DAYS", "2"));
    List<Integer> daysAgo = List.of(9, 5, 4, 1, 0);
    table.commit(
        "AGE",
        draft ->
            draft
                .base()
                .liveSegments()
                .forEach(
                    s ->
                        draft.put(
                            new Segment(
                                s.id(),
                                s.start()
                                    .minus(Duration.ofDays(daysAgo.get(Integer.parseInt(s.id())))),
                                s.duration(),
                                s.schema(),
                                s.sortedBy(),
                                s.clusteredBy(),
                                s.manifest(),
                                s.statistics(),
                                s.state()))));
    compactor(table).major();
    assertThat(live(table)).containsExactly("0", "1.1", "3.1");
  }

  @Test
  void majorFillsSegmentsUpToItsSize() {
    Table table = withLoads(0, Map.of("MAJOR_COMPACTION_SIZE", "1"));
    Random random = new Random(1);
    for (int rows : List.of(50_000, 50_000, 200_000, 50_000, 50_000, 50_000)) {
      append(table, random.longs(rows).mapToObj(List::<Object>of).toList());
    }
    compactor(table).major();
    assertThat(live(table)).containsExactly("0.1", "2", "3.1", "5");
  }

  @Test
  void majorRewritesALoneSegmentOnceHalfIsDeleted() {
    Table table = withLoads(1, Map.of());
    delete(table, between(0, 1));
    assertThat(compactor(table).major()).isEmpty();
    delete(table, between(1, 2));
    assertThat(compactor(table).major())
        .singleElement()
        .satisfies(merged -> assertThat(merged.segment().live().rows()).isEqualTo(2));
  }

  @Test
  void anIdThatARestoreLeftTakenIsNotUsedAgain() {
    Table table = withLoads(2, Map.of());
    compactor(table).major();
    new Segments(table).restore(table.log().at(2));
    compactor(table).major();
    assertThat(live(table)).containsExactly("0.2");
  }
}
