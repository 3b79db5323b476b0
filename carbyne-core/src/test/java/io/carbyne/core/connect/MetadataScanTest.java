package io.carbyne.core.connect;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.Commit;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.testing.TestTables;
import io.carbyne.core.txn.Table;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.vector.BatchReader;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Listings that are longer than a batch or a split. */
class MetadataScanTest {
  private static final int LOADS = 300;

  private static Table stored;
  private static TableHandle table;

  @BeforeAll
  static void loadOften(@TempDir Path parent) {
    stored = TestTables.create(parent, TableDefinition.of(TestTables.IDS));
    for (int load = 0; load < LOADS; load++) {
      TestTables.append(stored, TestTables.ids(load, load + 1));
    }
    table = TestTables.handle(stored);
  }

  private static MetadataScan scan(MetadataTable kind) {
    return kind.scan(table, table.snapshot());
  }

  private static List<Object> firstColumn(BatchReader batches) {
    return PlainRows.drain(batches).stream().map(row -> row.get(0)).toList();
  }

  private static List<Object> versions(long newest, long oldest) {
    return LongStream.iterate(newest, version -> version >= oldest, version -> version - 1)
        .<Object>mapToObj(Long::valueOf)
        .toList();
  }

  @ParameterizedTest
  @EnumSource(MetadataTable.class)
  void theSplitsHoldEachRowOnce(MetadataTable kind) {
    List<Object> inSplits =
        scan(kind).splits(8).stream().flatMap(split -> firstColumn(split.open()).stream()).toList();

    assertThat(inSplits)
        .isEqualTo(firstColumn(scan(kind).read()))
        .doesNotHaveDuplicates()
        .hasSize(
            switch (kind) {
              case FILES, SEGMENTS -> LOADS;
              case HISTORY -> LOADS + 1;
              case PARTITIONS -> 1;
              case INDEXES, TAGS -> 0;
            });
  }

  @Test
  void onlyTheCommitsWithinBoundsAreRead() {
    MetadataScan history = scan(MetadataTable.HISTORY);

    assertThat(history.splits(8)).hasSize(2);
    assertThat(firstColumn(history.within("version", 7, 9).read())).isEqualTo(versions(9, 7));
    assertThat(firstColumn(history.within("version", Long.MIN_VALUE, 1).read()))
        .isEqualTo(versions(1, 0));
    assertThat(firstColumn(history.highest("version", 2).read()))
        .isEqualTo(versions(LOADS, LOADS - 1));
    assertThat(history.within("version", Long.MAX_VALUE, Long.MAX_VALUE).splits(8)).isEmpty();
    assertThat(history.within("version", Long.MIN_VALUE, Long.MIN_VALUE).splits(8)).isEmpty();
  }

  @Test
  void boundsOnTheTimeLoseNoCommit() {
    Instant time = table.commitAt(LOADS / 2).time();
    long micros = time.toEpochMilli() * 1000;
    List<Object> then =
        table.history(Long.MAX_VALUE).stream()
            .filter(commit -> commit.time().equals(time))
            .<Object>map(Commit::version)
            .toList();

    assertThat(
            firstColumn(scan(MetadataTable.HISTORY).within("committed_at", micros, micros).read()))
        .containsAll(then)
        .hasSizeLessThanOrEqualTo(then.size() + 1);
  }

  @Test
  void commitsThatExpireDuringTheListingAreLeftOut(@TempDir Path parent) {
    Table other = TestTables.create(parent, TableDefinition.of(TestTables.IDS));
    TableHandle handle = TestTables.handle(other);
    TestTables.append(other, TestTables.ids(0, 1));
    TestTables.append(other, TestTables.ids(1, 2));
    BatchReader history = MetadataTable.HISTORY.scan(handle, handle.snapshot()).read();

    handle.maintenance().clean(CleanOptions.parse(List.of(Map.entry("force", "true"))));

    assertThat(firstColumn(history)).isEmpty();
  }
}
