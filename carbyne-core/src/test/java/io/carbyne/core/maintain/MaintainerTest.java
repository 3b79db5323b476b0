package io.carbyne.core.maintain;

import static io.carbyne.core.testing.TestTables.*;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.connect.Catalog;
import io.carbyne.core.connect.InsertOperation;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.connect.TableWriter;
import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.core.log.TableFolder;
import io.carbyne.core.meta.DerivedData;
import io.carbyne.core.meta.MaintenanceResult;
import io.carbyne.core.meta.Partition;
import io.carbyne.core.meta.PartitionExpiry;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.Transform;
import io.carbyne.core.testing.FaultyStorage;
import io.carbyne.core.testing.SharedTable;
import io.carbyne.core.txn.Claim;
import io.carbyne.core.txn.DataMaps;
import io.carbyne.core.txn.Segments;
import io.carbyne.core.txn.Table;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MaintainerTest {
  /** About a quarter of a second. */
  private static final String BRIEFLY = "0.00007";

  private static final Field DAY = Field.of(2, "day", Type.DATE);
  private static final TableDefinition DAILY =
      TableDefinition.of(Schema.of(ID, DAY)).partitionedBy("day", Transform.DAYS);

  @TempDir Path folder;

  private Table table(String... properties) {
    TableDefinition definition = TableDefinition.of(IDS);
    for (int i = 0; i < properties.length; i += 2) {
      definition = definition.withProperty(properties[i], properties[i + 1]);
    }
    return create(folder, definition);
  }

  /** Writes as any engine does. */
  private void insert(TableHandle table, List<List<Object>> rows) {
    table.runWithRetries(
        table.snapshot(),
        transaction -> {
          InsertOperation insert = transaction.insert(InsertOperation.Kind.INSERT);
          try (TableWriter writer =
              insert.handle().newWriter(() -> new SortSpace(1 << 20, folder))) {
            writer.write(PlainRows.toBatch(transaction.snapshot().definition().schema(), rows));
            return insert.commit(List.of(writer.finish()));
          }
        });
  }

  private static TableHandle through(Table table, FaultyStorage.Hook hook) {
    return new Catalog().table(new FaultyStorage(table.storage(), hook));
  }

  private static MaintenanceResult maintain(Table table) {
    return handle(table).maintenance().run();
  }

  private static void outliveRetention() throws InterruptedException {
    Thread.sleep(320);
  }

  @ParameterizedTest
  @CsvSource({
    "MAINTENANCE, auto, 3",
    "PRIMARY_KEY, id, 3",
    "MAINTENANCE, manual, 10",
    "SORT_COLUMNS, id, 10"
  })
  void writersCompactTheTablesThatAskForIt(String key, String value, int segments) {
    Table table = table(key, value);
    TableHandle writer = handle(table);

    LongStream.range(0, 10).forEach(id -> insert(writer, ids(id, id + 1)));

    assertThat(table.snapshot().liveSegments()).hasSize(segments);
    assertThat(bag(rows(table))).isEqualTo(bag(ids(0, 10)));
  }

  @Test
  void aWriteThatLeavesNoWorkMakesNoMoreRequests() {
    List<Integer> requests = new ArrayList<>();
    for (String mode : List.of("auto", "off")) {
      AtomicInteger count = new AtomicInteger();
      TableHandle writer =
          through(
              table("MAINTENANCE", mode),
              (method, path, real) -> {
                count.incrementAndGet();
                return real.get();
              });
      LongStream.range(0, 7).forEach(id -> insert(writer, ids(id, id + 1)));
      requests.add(count.get());
    }
    assertThat(requests.get(0)).isEqualTo(requests.get(1));
  }

  @Test
  void aFailureFailsNoWriteAndIsNotRepeatedAtOnce() {
    Table table = table("MAINTENANCE", "auto");
    AtomicInteger failures = new AtomicInteger();
    TableHandle writer =
        through(
            table,
            (method, path, real) -> {
              if (path.contains("/moves-")) {
                failures.incrementAndGet();
                throw FaultyStorage.failure();
              }
              return real.get();
            });

    LongStream.range(0, 9).forEach(id -> insert(writer, ids(id, id + 1)));

    assertThat(failures).hasValue(1);
    assertThat(bag(rows(table))).isEqualTo(bag(ids(0, 9)));
  }

  @ParameterizedTest
  @CsvSource({"auto, " + BRIEFLY + ", 2", "manual, " + BRIEFLY + ", 0", "auto, 0, 0"})
  void aWriterCleansWhatHasOutlivedTheRetention(String mode, String hours, long horizon)
      throws InterruptedException {
    Table table = table("MAINTENANCE", mode, "RETAIN_HOURS", hours);
    append(table, ids(0, 1));
    new Segments(table).truncate();
    outliveRetention();

    insert(handle(table), ids(1, 2));

    // On a slow machine, the insert may outlive the retention too.
    assertThat(Math.min(2, table.snapshot().horizon())).isEqualTo(horizon);
    assertThat(rows(table)).isEqualTo(ids(1, 2));
  }

  @Test
  void cleanUpWaitsForAWriteThatHasClaimedItsTurn() throws InterruptedException {
    Table table = table("RETAIN_HOURS", BRIEFLY);
    append(table, ids(0, 1));
    outliveRetention();
    Claim turn = new Claim(table.storage(), TableFolder.TURN);
    turn.tryToTake(Duration.ofHours(1));

    maintain(table);
    assertThat(table.snapshot().horizon()).isZero();
    turn.release();
    maintain(table);
    assertThat(table.snapshot().horizon()).isEqualTo(1);
  }

  @Test
  void partitionsExpireOnceAllTheirTimeIsTooOld() {
    PartitionExpiry months =
        PartitionExpiry.of(
                TableDefinition.of(Schema.of(ID, DAY))
                    .partitionedBy("day", Transform.MONTHS)
                    .withProperty("EXPIRE_AFTER", "1 Day"))
            .orElseThrow();
    Partition february =
        new Partition(List.of(Optional.of(Value.of(Transform.MONTHS.parse("2024-02")))));

    assertThat(months.expiredAt(Instant.parse("2024-03-02T11:59:59Z"))).rejects(february);
    assertThat(months.expiredAt(Instant.parse("2024-03-02T12:00:00Z")))
        .accepts(february)
        .rejects(new Partition(List.of(Optional.empty())));
  }

  @Test
  void aWriterDropsExpiredPartitions() {
    Table table = create(folder, DAILY.withProperty("EXPIRE_AFTER", "90 days"));
    long today = LocalDate.now(ZoneOffset.UTC).toEpochDay();

    insert(
        handle(table),
        List.of(List.of(1L, today - 91), List.of(2L, today - 89), Arrays.asList(3L, null)));

    assertThat(rows(table)).map(row -> row.get(0)).containsExactlyInAnyOrder(2L, 3L);
  }

  @Test
  void partitionsThatWritersHaveLeftEndAsOneFile() {
    Table table = create(folder, DAILY.withProperty("MAINTENANCE", "auto"));
    TableHandle writer = handle(table);

    LongStream.range(0, 24).forEach(id -> insert(writer, List.of(List.of(id, id / 3))));

    assertThat(scan(table).where(between(0, 12)).files()).hasSize(4);
    assertThat(rows(table)).hasSize(24);
  }

  @Test
  void missingPartsOfAnIndexAreBuiltUnlessItIsDeferred() {
    Table table = table();
    append(table, ids(0, 10));
    for (String name : List.of("prompt", "deferred")) {
      new DataMaps(table)
          .create(
              table.snapshot(),
              table
                  .reader()
                  .indexes()
                  .define(
                      table.snapshot(),
                      name,
                      "lookup",
                      List.of("id"),
                      Map.of(),
                      name.equals("deferred")),
              false);
    }
    table.commit(
        "LOSE",
        draft -> draft.derive(draft.derived().withoutFiles(Set.copyOf(draft.derived().files()))));

    assertThat(maintain(table).indexesCompleted()).isEqualTo(1);

    DerivedData derived = table.snapshot().derived();
    assertThat(derived.files()).map(file -> derived.ownerOf(file).name()).containsExactly("prompt");
  }

  @Test
  void aTableWhoseMaintenanceIsOffIsLeftAlone() {
    Table table = table("MAINTENANCE", "off");
    LongStream.range(0, 8).forEach(id -> append(table, ids(id, id + 1)));

    assertThat(maintain(table).skipped()).isPresent();
    assertThat(table.snapshot().version()).isEqualTo(8);
  }

  /**
   * The second runs whole at one of the first's requests. It may find the claim gone, as it would
   * if the first were slow.
   */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void twoMaintainersNeverHarmEachOther(boolean claimIsLost) throws InterruptedException {
    Table origin = table("RETAIN_HOURS", BRIEFLY);
    LongStream.range(0, 9).forEach(load -> append(origin, ids(2 * load, 2 * load + 2)));
    delete(origin, between(0, 3));
    outliveRetention();

    AtomicInteger left = new AtomicInteger();
    for (int at = 1; left.get() <= 0; at += claimIsLost ? 5 : 23) {
      left.set(at);
      Path copy = folder.resolve("copy" + at);
      SharedTable.copy(Path.of(origin.storage().location()), copy);
      Table table = open(copy);
      TableHandle first =
          through(
              table,
              (method, path, real) -> {
                if (left.decrementAndGet() == 0) {
                  if (claimIsLost) {
                    table.storage().delete(TableFolder.COMPACTING);
                  }
                  assertThat(maintain(table).failures()).isEmpty();
                }
                return real.get();
              });

      assertThat(first.maintenance().run().failures()).isEmpty();

      assertThat(bag(rows(table))).isEqualTo(bag(ids(3, 18)));
      assertThat(table.snapshot().horizon()).isPositive();
      assertThat(table.snapshot().liveSegments()).hasSize(1);
      assertThat(Verifier.verify(table).problems()).isEmpty();
    }
  }
}
