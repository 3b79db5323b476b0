package io.carbyne.core.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.connect.ClusterCells;
import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.maintain.Compactor;
import io.carbyne.core.meta.CompactionResult;
import io.carbyne.core.meta.DefinitionChange;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.TableProperties;
import io.carbyne.core.scan.TableScan;
import io.carbyne.core.sort.ClusterSort;
import io.carbyne.core.sort.RowOrder;
import io.carbyne.core.testing.TestTables;
import io.carbyne.core.txn.Table;
import io.carbyne.format.file.ScanMetrics;
import io.carbyne.format.file.WriteOptions;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.format.vector.Batch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Clustered and bucketed tables hold the rows that they were given, and skip what they promise to.
 */
class LayoutTest {
  private static final Field SKEWED = Field.of(1, "skewed", Type.DOUBLE);
  private static final Field URL = Field.of(2, "url", Type.STRING);
  private static final Field SPARSE = Field.of(3, "sparse", Type.BIGINT);
  private static final Schema SCHEMA = Schema.of(SKEWED, URL, SPARSE);

  private static final String SITE = "https://example.org/" + "catalog/".repeat(8);

  @TempDir Path folder;

  /**
   * Most values are tiny, the strings begin alike, and the last column has nulls and spans every
   * long.
   */
  private static List<List<Object>> rows(int count, long seed) {
    Random random = new Random(seed);
    return Stream.generate(
            () ->
                Arrays.<Object>asList(
                    Double.doubleToLongBits(Math.pow(random.nextDouble(), 20)),
                    Value.of(SITE + random.nextInt(1_000_000)),
                    random.nextInt(20) == 0 ? null : random.nextLong()))
        .limit(count)
        .toList();
  }

  @ParameterizedTest
  @ValueSource(longs = {1 << 17, 1 << 30})
  void aValueOfAnyColumnLiesInAFifthOfThePages(long memory) {
    List<List<Object>> rows = rows(125 * 200, 1);
    List<List<List<Object>>> pages = new ArrayList<>(List.of(new ArrayList<>()));
    try (ClusterSort sort =
        new ClusterSort(
            SCHEMA,
            List.of(0, 1, 2),
            new SortSpace(memory, folder),
            new ClusterSort.Output(
                batch -> pages.get(pages.size() - 1).addAll(PlainRows.of(batch)),
                () -> pages.add(new ArrayList<>()),
                new WriteOptions(1 << 20, 200, 1 << 20, false)))) {
      for (int from = 0; from < rows.size(); from += 1000) {
        sort.add(PlainRows.toBatch(SCHEMA, rows.subList(from, from + 1000)), 0, 1000);
      }
      sort.finish();
    }
    assertThat(pages.remove(pages.size() - 1)).isEmpty();
    assertThat(pages).hasSize(125).allSatisfy(page -> assertThat(page).hasSize(200));
    assertThat(TestTables.bag(pages.stream().flatMap(List::stream).toList()))
        .isEqualTo(TestTables.bag(rows));
    Batch probes = PlainRows.toBatch(SCHEMA, rows.subList(0, 20));
    List<Batch> stored = pages.stream().map(page -> PlainRows.toBatch(SCHEMA, page)).toList();
    for (int column = 0; column < 3; column++) {
      for (int row = 0; row < probes.rowCount(); row++) {
        assertThat(pagesAround(stored, column, probes, row)).isBetween(1L, 25L);
      }
    }
    assertThat(folder).isEmptyDirectory();
  }

  private static long pagesAround(List<Batch> pages, int column, Batch probes, int probe) {
    return pages.stream()
        .filter(
            page -> {
              IntSummaryStatistics signs =
                  IntStream.range(0, page.rowCount())
                      .map(
                          row ->
                              RowOrder.compare(
                                  page.column(column), row, probes.column(column), probe))
                      .summaryStatistics();
              return signs.getMin() <= 0 && signs.getMax() >= 0;
            })
        .count();
  }

  @Test
  void cellsAreOfEqualSize() {
    Batch rows = PlainRows.toBatch(SCHEMA, rows(20_000, 2));
    List<ClusterCells.Point> points =
        IntStream.range(0, rows.rowCount())
            .mapToObj(
                row ->
                    new ClusterCells.Point(
                        rows.columns().stream().map(column -> column.value(row)).toList()))
            .toList();
    for (int count : List.of(1, 2, 7, 27)) {
      ClusterCells cells = new ClusterCells(points.subList(0, 8000), count);
      Map<Integer, Long> sizes =
          points.stream().collect(Collectors.groupingBy(cells::cellOf, Collectors.counting()));
      assertThat(sizes.keySet())
          .containsExactlyInAnyOrderElementsOf(IntStream.range(0, count).boxed().toList());
      assertThat(sizes.values())
          .allSatisfy(size -> assertThat(size * count).isBetween(15_000L, 25_000L));
    }
  }

  @Test
  void optimizeClustersOldRowsOnceAndClaimsNoOrder() {
    Table table = TestTables.create(folder, TableDefinition.of(SCHEMA));
    List<List<Object>> rows = rows(9 * WriteOptions.MAX_PAGE_ROWS, 3);
    TestTables.append(table, rows);
    TestTables.handle(table)
        .alter(List.of(new DefinitionChange.SetProperty("CLUSTER_COLUMNS", "url, sparse")));
    Filter url = new Filter.Compare(URL.id(), Operator.EQUAL, Value.of(SITE + 5));
    Filter sparse = new Filter.Compare(SPARSE.id(), Operator.EQUAL, Value.of(5));
    assertThat(pagesRead(table, sparse)).isEqualTo(9);

    assertThat(optimize(table)).hasSize(1);
    assertThat(optimize(table)).isEmpty();

    Segment segment =
        TestTables.open(Path.of(table.storage().location())).snapshot().liveSegments().get(0);
    assertThat(segment.clusteredBy()).containsExactly(URL.id(), SPARSE.id());
    assertThat(segment.sortedBy()).isEmpty();
    assertThat(pagesRead(table, url)).isEqualTo(3);
    assertThat(pagesRead(table, sparse)).isEqualTo(3);
    assertThat(TestTables.bag(TestTables.rows(table)).equals(TestTables.bag(rows))).isTrue();
  }

  private static List<CompactionResult> optimize(Table table) {
    return new Compactor(table, Tasks.IN_THREAD, Map.of()).optimize(Filter.alwaysTrue());
  }

  private static long pagesRead(Table table, Filter filter) {
    ScanMetrics metrics = new ScanMetrics();
    TestTables.scan(table)
        .where(filter)
        .splits(SCHEMA, 1)
        .forEach(split -> split.open(metrics).forEach(batch -> {}));
    return metrics.pagesRead();
  }

  @Test
  void aKeyIsSoughtInOneBucketBeforeAndAfterCompaction() {
    Table table =
        TestTables.create(
            folder,
            TableDefinition.of(SCHEMA)
                .withProperties(
                    Map.of(
                        "BUCKET_NUMBER",
                        "8",
                        "BUCKET_COLUMNS",
                        "url,sparse",
                        "CLUSTER_COLUMNS",
                        "skewed")));
    List<List<Object>> rows = rows(4000, 4);
    TestTables.append(table, rows.subList(0, 2000));
    TestTables.append(table, rows.subList(2000, 4000));
    assertFinds(table, rows, 2);
    assertThat(optimize(table)).hasSize(1);
    assertThat(optimize(table)).isEmpty();
    assertThat(TestTables.scan(table).pruning().files()).isEqualTo(8);
    assertFinds(table, rows, 1);
  }

  private static void assertFinds(Table table, List<List<Object>> rows, long files) {
    Batch keys = PlainRows.toBatch(SCHEMA, rows.subList(0, 100));
    for (int row = 0; row < keys.rowCount(); row++) {
      Value sparse = keys.column(2).value(row);
      TableScan scan =
          TestTables.scan(table)
              .where(
                  Filter.and(
                      List.of(
                          Filter.in(
                              URL.id(),
                              List.of(Objects.requireNonNull(keys.column(1).value(row))),
                              false),
                          sparse == null
                              ? new Filter.IsNull(SPARSE.id(), false)
                              : new Filter.Compare(SPARSE.id(), Operator.EQUAL, sparse))));
      assertThat(scan.pruning().filesRead()).isLessThanOrEqualTo(files);
      assertThat(PlainRows.drain(scan.read(SCHEMA))).containsExactly(rows.get(row));
    }
  }

  @Test
  void propertiesThatAnOlderTableStoredMakeNoBuckets() {
    TableDefinition stored =
        TableDefinition.of(SCHEMA)
            .withProperties(
                new TableProperties(Map.of("BUCKET_NUMBER", "8", "BUCKET_COLUMNS", "url")));
    Table table = TestTables.create(folder, stored);
    TestTables.append(table, rows(100, 5));
    assertThat(
            TestTables.open(Path.of(table.storage().location()))
                .snapshot()
                .definition()
                .bucketing())
        .isNull();
    assertThat(TestTables.scan(table).pruning().files()).isEqualTo(1);
    assertThatThrownBy(() -> stored.altered("BUCKET_NUMBER", "4"))
        .hasMessageContaining("fixed when it is created");
  }
}
